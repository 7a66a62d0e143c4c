#include "scoring/baselines/naive.h"

#include "core/stable_id.h"

namespace sav {
namespace {

using Rule = std::function<float(const AnalyzedShoot&, const ViewQuery&)>;

class FixedRule : public ViewModel {
 public:
  FixedRule(const AnalyzedShoot& analyzed, Rule rule) : analyzed_(analyzed), rule_(std::move(rule)) {}

  [[nodiscard]] Time memory() const override { return std::chrono::milliseconds(500); }

  std::vector<float> p_ego(std::span<const ViewQuery> queries) override {
    std::vector<float> answers;
    for (const ViewQuery& query : queries) answers.push_back(rule_(analyzed_, query));
    return answers;
  }

 private:
  const AnalyzedShoot& analyzed_;
  Rule rule_;
};

ScorerFactory baseline(std::string name, const Rule& rule) {
  return {std::move(name),
          [rule](const AnalyzedShoot& analyzed, const auto& /*cues*/, std::optional<Time> /*edit_start*/) {
            return std::make_shared<FixedRule>(analyzed, rule);
          }};
}

float last_view(const AnalyzedShoot& analyzed, const ViewQuery& query) {
  if (query.history.empty()) return 0.5F;
  return analyzed.shoot.cameras[query.history.back().camera].view == View::kEgo ? 1 : 0;
}

}  // namespace

ScorerFactory last_frame_baseline() { return baseline("last-frame", last_view); }

std::vector<ScorerFactory> naive_baselines(uint64_t seed) {
  // A toss depends on its moment alone, and not on which moments this process scored before.
  const auto coin = [seed](const AnalyzedShoot& analyzed, const ViewQuery& query) {
    const MediaInfo& media = analyzed.shoot.cameras.front().clips.front().media;
    const std::string moment =
        fmt::format("{} {} {}", media.path.filename().string(), media.duration.count(), query.time.count());
    return stable_random(std::to_string(seed), moment) < 0.5 ? 0.0F : 1.0F;
  };
  return {baseline("all-ego", [](const AnalyzedShoot&, const ViewQuery&) { return 1.0F; }),
          baseline("all-exo", [](const AnalyzedShoot&, const ViewQuery&) { return 0.0F; }), baseline("random", coin),
          last_frame_baseline()};
}

}  // namespace sav
