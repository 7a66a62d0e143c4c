#include "samples/sample.h"

#include <random>

#include <gmock/gmock.h>

#include "support/random_videos.h"
#include "support/seeded_random.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using testing::labelled_video;
using testing::random_video;

constexpr int kExo = 1;
constexpr int kEgo = 2;
constexpr bool kFrames = false;
constexpr bool kText = true;

struct Seen {
  int64_t row;
  int view, time, position;
};

std::vector<Seen> seen(const LabelledShoot& labelled, const Moment& moment, const SampleOptions& options, bool text) {
  std::vector<Seen> tokens;
  for (const Token& token : build_sample(labelled.analyzed, labelled.query(moment, options.memory()), options)) {
    if (token.input != Input::kClass && is_text(token.input) == text)
      tokens.push_back({token.row, token.view, token.time, token.position});
  }
  return tokens;
}

TEST(Sample, NothingAfterItsTimeReachesIt) {
  std::mt19937 random = seeded_random(3);
  for (int round = 0; round < 100; ++round) {
    const Time time = 1s + Time(round % 2 == 0 ? random() % 40 * 500'000 : random() % 20'000'000);
    std::vector<TimeSpan> sentences;
    for (Time begin = 0s; begin < 28s; begin += 1700ms) sentences.push_back({begin, begin + 1200ms});
    CorpusVideo video = random_video(30s, sentences);
    const auto sample = [&](const std::vector<LabelledSpan>& shots) {
      const LabelledShoot labelled = labelled_video(video, shots);
      return collate({build_sample(labelled.analyzed, labelled.query({time}, 32s), {})});
    };
    const TensorMap before = sample({{{0s, time / 2}, 0}, {{time / 2, 30s}, 1}});

    video.frames.picture.slice(0, (time.count() + 499'999) / 500'000).fill_(9);
    for (int64_t i = 0; i < std::ssize(sentences); ++i) {
      if (sentences[i].begin >= time + 2s) video.narration.states[i].fill_(9);
    }
    const TensorMap after = sample({{{0s, time / 2}, 0}, {{time / 2, time}, 1}, {{time, 30s}, 0}});
    for (const auto& [name, tensor] : before)
      ASSERT_TRUE(after.at(name).equal(tensor)) << name << " at " << time.count();
  }
}

TEST(Sample, AShortHistoryIsMissingAndNotInvented) {
  const LabelledShoot labelled = labelled_video(random_video(20s, {}), {{{0s, 1s}, 0}, {{1s, 20s}, 1}});
  EXPECT_THAT(seen(labelled, {2s}, {.frame_time = false}, kFrames),
              ElementsAre(FieldsAre(0, kExo, 0, 13), FieldsAre(1, kExo, 0, 14), FieldsAre(2, kEgo, 0, 15),
                          FieldsAre(3, kEgo, 0, 16)));
}

TEST(Sample, ATimeOffTheSamplingGridLooksLikeOneOnIt) {
  const LabelledShoot labelled = labelled_video(random_video(60s, {}), {{{0s, 60s}, 1}});
  const std::vector<Seen> on = seen(labelled, {40s}, {}, kFrames);
  const std::vector<Seen> off = seen(labelled, {40130ms}, {}, kFrames);
  ASSERT_EQ(on.size(), 16);
  ASSERT_EQ(off.size(), 16);
  for (size_t i = 0; i < on.size(); ++i)
    EXPECT_THAT(off[i], FieldsAre(on[i].row + 1, kEgo, on[i].time, on[i].position));
}

TEST(Sample, NarrationsTakeTheirViewTimeAndPlace) {
  const CorpusVideo video = random_video(60s, {{1s, 2s}, {20s, 24s}, {30s, 32s}, {39s, 40500ms}, {41s, 45s}});
  const LabelledShoot labelled = labelled_video(video, {{{0s, 23s}, 0}, {{23s, 60s}, 1}});
  // The first is too old. The one that spans 40 s is not past, and overlaps the choice less than the last does.
  EXPECT_THAT(seen(labelled, {40s}, {}, kText),
              ElementsAre(FieldsAre(1, kExo, 1 + 8, 23), FieldsAre(2, kEgo, 1 + 44, 24), FieldsAre(4, 0, 1 + 92, 25)));
}

TEST(Sample, AgeCountsBackFromItsTime) {
  const LabelledShoot labelled = labelled_video(random_video(20s, {{1s, 2s}, {10s, 11s}}), {{{0s, 20s}, 1}});
  const TensorMap batch = collate({build_sample(labelled.analyzed, labelled.query({10s}, 32s), {.frames_span = 1s})});
  EXPECT_TRUE(batch.at("age_ms")[0].equal(at::tensor({0, 500, 0, 8000, 0}, at::kLong)));
}

TEST(Sample, TheOldestNarrationsGoFirst) {
  const LabelledShoot labelled = labelled_video(random_video(20s, {{1s, 2s}, {3s, 4s}, {5s, 6s}}, 3), {{{0s, 20s}, 1}});
  const std::vector<Seen> tokens = seen(labelled, {10s}, {}, kText);
  ASSERT_EQ(tokens.size(), 6);
  EXPECT_EQ(tokens.front().row, 3);
}

TEST(Sample, EveryInputCanBeSwitchedOff) {
  const LabelledShoot labelled = labelled_video(random_video(20s, {{1s, 2s}, {10s, 11s}}), {{{0s, 20s}, 1}});
  const auto size = [&](const SampleOptions& options) {
    return build_sample(labelled.analyzed, labelled.query({.time = 10s, .ego_camera = 1, .exo_camera = 0}, 32s),
                        options)
        .size();
  };
  EXPECT_EQ(size({}), 1 + 16 + 1 + 1);
  EXPECT_EQ(size({.frames = false}), 3);
  EXPECT_EQ(size({.past_words = false}), 18);
  EXPECT_EQ(size({.next_words = false}), 18);
  EXPECT_EQ(size({.candidates = true}), 19 + 8);
  for (const Seen& token : seen(labelled, {10s}, {.views = false}, kFrames)) EXPECT_EQ(token.view, 0);
}

TEST(EditedRecording, HasAMomentAtEverySwitchAndNoneOnACard) {
  const LabelledShoot labelled =
      labelled_video(random_video(10s, {}), {{{0s, 2s}, 0, true}, {{2s, 5300ms}, 0}, {{5300ms, 10s}, 1}});
  std::vector<std::tuple<Time, View, bool>> moments;
  moments.reserve(labelled.moments.size());
  for (const Moment& moment : labelled.moments) moments.emplace_back(moment.time, moment.target, moment.is_switch());
  EXPECT_THAT(moments, ElementsAre(FieldsAre(3s, View::kExo, false), FieldsAre(4s, View::kExo, false),
                                   FieldsAre(5s, View::kEgo, true), FieldsAre(5300ms, View::kEgo, true),
                                   FieldsAre(6s, View::kEgo, false), FieldsAre(7s, View::kEgo, false),
                                   FieldsAre(8s, View::kEgo, false)));
  EXPECT_THAT(labelled.history({0s, 4s}), ElementsAre(Showing{0, {2s, 4s}}));
}

TEST(DirectedRecording, HasNoMomentWhereTimeIsLeftOutOrAKindOfCameraIsMissing) {
  const AnalyzedShoot analyzed{.shoot = {{{"wide", View::kExo}, {"head", View::kEgo}, {"side", View::kExo}}}};
  const std::vector<Showing> shown{{2, {0s, 2500ms}}, {1, {2500ms, 5s}}, {0, {20s, 26s}}};
  const auto candidate = [](View view, TimeSpan span) { return view == View::kExo ? 0 : (span.begin < 22s ? 1 : -1); };
  const LabelledShoot labelled = label_final_edit(analyzed, shown, candidate, {});
  std::vector<std::tuple<Time, View, int>> moments;
  moments.reserve(labelled.moments.size());
  moments.reserve(labelled.moments.size());
  for (const Moment& moment : labelled.moments) moments.emplace_back(moment.time, moment.target, moment.exo_camera);
  // The candidate is not the camera that the editor took, which would give the answer away.
  EXPECT_THAT(moments,
              ElementsAre(FieldsAre(1s, View::kExo, 0), FieldsAre(2s, View::kEgo, 0), FieldsAre(2500ms, View::kEgo, 0),
                          FieldsAre(3s, View::kEgo, 0), FieldsAre(21s, View::kExo, 0)));
  EXPECT_THAT(labelled.history({2s, 21s}),
              ElementsAre(Showing{2, {2s, 2500ms}}, Showing{1, {2500ms, 5s}}, Showing{0, {20s, 21s}}));
}

TEST(LabelledRecording, OnlyThePapersRuleLetsTheTargetIntoTheHistory) {
  const std::vector<BestView> labels{{{0s, 2s}, View::kExo, 1, 0}, {{6s, 9s}, View::kEgo, 1, 0}};
  const LabelledShoot ended = label_best_views({}, labels, {});
  ASSERT_EQ(ended.moments.size(), 3);
  EXPECT_EQ(ended.moments[0].previous, std::nullopt);
  EXPECT_TRUE(ended.moments[1].is_switch());
  EXPECT_THAT(ended.history({0s, 6s}), ElementsAre(Showing{0, {0s, 6s}}));
  EXPECT_THAT(label_best_views({}, labels, {.history = HistoryRule::kPaper}).history({0s, 6s}),
              ElementsAre(Showing{0, {0s, 4s}}, Showing{1, {4s, 6s}}));
}

}  // namespace
}  // namespace sav
