#include "models/baselines.h"

#include <random>

namespace sav {
namespace {

using Guess = std::function<float(const Scene&, const Query&)>;

class GuessingScorer : public Scorer {
 public:
  GuessingScorer(const Scene& scene, Guess guess) : scene_(scene), guess_(std::move(guess)) {}

  [[nodiscard]] Time memory() const override { return std::chrono::milliseconds(500); }

  std::vector<float> score(std::span<const Query> queries) override {
    std::vector<float> p_ego;
    for (const Query& query : queries) p_ego.push_back(guess_(scene_, query));
    return p_ego;
  }

 private:
  const Scene& scene_;
  Guess guess_;
};

NamedScorer baseline(std::string name, const Guess& guess) {
  return {std::move(name), [guess](const Scene& scene) { return std::make_unique<GuessingScorer>(scene, guess); }};
}

float last_view(const Scene& scene, const Query& query) {
  if (query.history.empty()) return 0.5F;
  return scene.shoot.cameras[query.history.back().camera].view == View::kEgo ? 1 : 0;
}

}  // namespace

std::vector<NamedScorer> naive_baselines(uint64_t seed) {
  const auto coin = std::make_shared<std::mt19937_64>(seed);
  return {baseline("all-ego", [](const Scene&, const Query&) { return 1.0F; }),
          baseline("all-exo", [](const Scene&, const Query&) { return 0.0F; }),
          baseline("random", [coin](const Scene&, const Query&) { return static_cast<float>((*coin)() % 2); }),
          baseline("last-frame", last_view)};
}

}  // namespace sav
