#include "scoring/baselines/retrieval.h"

#include <gmock/gmock.h>

#include "nn/values.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::Lt;

/// A sentence is a number, and so is a frame: its second, plus 100 for each camera. Near numbers are alike.
class NumberEmbedder : public Embedder {
 public:
  [[nodiscard]] at::Tensor frames(const Shoot& /*shoot*/, std::span<const CameraTime> frames) const override {
    std::vector<float> numbers;
    for (const CameraTime& frame : frames) numbers.push_back(100.0F * frame.camera + to_seconds(frame.time));
    return on_circle(numbers);
  }
  [[nodiscard]] at::Tensor sentences(std::span<const std::string> sentences) const override {
    std::vector<float> numbers;
    for (const std::string& sentence : sentences) numbers.push_back(std::stof(sentence));
    return on_circle(numbers);
  }
  [[nodiscard]] double logit_scale() const override { return 100; }

 private:
  static at::Tensor on_circle(const std::vector<float>& numbers) {
    const at::Tensor angles = at::tensor(numbers) / 100;
    return at::stack({angles.cos(), angles.sin()}, 1);
  }
};

/// Ego follows at 10 s and exo at 20 s. Sentences lie just before and just after each.
LabelledShoot two_moments(const std::vector<std::string>& sentences) {
  LabelledShoot labelled{.moments = {{10s, View::kEgo, View::kExo, 1, 0}, {20s, View::kExo, View::kExo, 1, 0}},
                         .history = [](TimeSpan span) { return std::vector<Showing>{{0, span}}; }};
  labelled.analyzed.rate = {2, 1};
  labelled.analyzed.narration = {.spans = {{8s, 9s}, {10s, 11s}, {18s, 19s}, {20s, 21s}}, .texts = sentences};
  return labelled;
}

std::vector<float> score(const ScorerFactory& factory, const LabelledShoot& test, const std::vector<Time>& times) {
  TwoViewScorer scorer = factory.make(test.analyzed);
  std::vector<ViewQuery> queries;
  queries.reserve(times.size());
  for (const Time time : times) queries.push_back(test.query({time, {}, {}, 1, 0}, scorer.memory()));
  return scorer.p_ego(queries);
}

TEST(Retrieval, TheNearestTrainingSampleByEachInputLendsItsLabel) {
  const NumberEmbedder embedder;
  const ShootSet training{
      {"a"}, [](const std::string&) { return std::make_shared<LabelledShoot>(two_moments({"1", "50", "90", "150"})); }};
  const LabelledShoot test = two_moments({"80", "60", "5", "140"});
  const auto retrieve = [&](RetrievalInput input, const std::vector<Time>& times) {
    const RetrievalOptions options{input, 2s, 4s, &embedder};
    return score(retrieval_baseline(gather_bank(training, 100, 0, options), options), test, times);
  };
  EXPECT_THAT(retrieve(RetrievalInput::kLastFrame, {14s, 16s}), ElementsAre(1, 0));
  EXPECT_THAT(retrieve(RetrievalInput::kLastWords, {10s, 20s, 30s}), ElementsAre(0, 1, 0.5));
  EXPECT_THAT(retrieve(RetrievalInput::kNextWords, {10s, 20s, 30s}), ElementsAre(1, 0, 0.5));
}

TEST(Retrieval, WithoutAnEmbedderTheShootsOwnFeaturesAreCompared) {
  // The picture is one thing until 15 s and another after, or the other way round. So are the sentences.
  const auto with_features = [](bool reversed) {
    LabelledShoot labelled = two_moments({"", "", "", ""});
    const at::Tensor things = (reversed ? at::eye(2).flip(0) : at::eye(2)).to(at::kHalf);
    labelled.analyzed.shoot.cameras = {{"exo", View::kExo, {Clip{{.duration = 30s}}}}};
    labelled.analyzed.frames = {{FrameFeatures{.picture = things.repeat_interleave(30, 0)}}};
    labelled.analyzed.narration.states = things.repeat_interleave(2, 0);
    labelled.analyzed.narration.first_rows = {0, 1, 2, 3, 4};
    return labelled;
  };
  const ShootSet training{{"a"},
                          [&](const std::string&) { return std::make_shared<LabelledShoot>(with_features(false)); }};
  for (const auto input : {RetrievalInput::kLastFrame, RetrievalInput::kLastWords, RetrievalInput::kNextWords}) {
    const RetrievalOptions options{input, 2s, 4s};
    const ScorerFactory retriever = retrieval_baseline(gather_bank(training, 100, 0, options), options);
    EXPECT_THAT(score(retriever, with_features(false), {10s, 20s}), ElementsAre(1, 0));
    EXPECT_THAT(score(retriever, with_features(true), {10s, 20s}), ElementsAre(0, 1));
  }
}

TEST(Retrieval, ViewSelectPicksTheCandidateThatIsLikeTheNextWords) {
  const NumberEmbedder embedder;
  EXPECT_THAT(score(view_select_baseline(embedder, 2s), two_moments({"0", "105", "100", "30"}), {10s, 20s, 30s}),
              ElementsAre(Gt(0.9), Lt(0.1), 0.5));
}

}  // namespace
}  // namespace sav
