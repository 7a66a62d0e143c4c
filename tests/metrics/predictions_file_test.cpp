#include "metrics/predictions_file.h"

#include <gtest/gtest.h>

#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using testing::fails_with;
using testing::Scratch;

TEST(PredictionsFile, ReadsBackWhatItWroteExactly) {
  const Scratch scratch;
  const std::vector<SwitchPrediction> written{{{View::kEgo, 0.1 + 0.2}, View::kExo, 0},
                                              {{View::kExo, 1e-300}, View::kEgo, 1}};
  const std::vector<SwitchPrediction> read = read_predictions(scratch.write("p.csv", to_predictions_csv(written)));
  ASSERT_EQ(read.size(), written.size());
  for (size_t i = 0; i < read.size(); ++i) {
    EXPECT_EQ(read[i].prediction.truth, written[i].prediction.truth);
    EXPECT_EQ(read[i].prediction.p_ego, written[i].prediction.p_ego);
    EXPECT_EQ(read[i].previous, written[i].previous);
    EXPECT_EQ(read[i].group, written[i].group);
  }
}

TEST(PredictionsFile, GroupsRowsByVideo) {
  const Scratch scratch;
  const auto path =
      scratch.write("p.csv", "P ego;View;Previous view;Video\n0,5;EGO;exo;b.mp4\n1;ego;ego;a.mp4\n0;exo;ego;b.mp4\n");
  EXPECT_EQ(to_predictions_csv(read_predictions(path)),
            "video,view,previous_view,p_ego\n0,ego,exo,0.5\n1,ego,ego,1\n0,exo,ego,0\n");
}

TEST(PredictionsFile, RefusesWhatIsNotAProbabilityByLine) {
  const Scratch scratch;
  for (const std::string value : {"75", "-0.1", "nan", ""}) {
    const auto path = scratch.write("p.csv", "view,previous_view,p_ego\nego,ego,1\nego,exo," + value + "\n");
    EXPECT_THAT([&] { read_predictions(path); }, fails_with("p.csv", "line 3", "p_ego"));
  }
}

TEST(PredictionsFile, RefusesAHeaderAlone) {
  const Scratch scratch;
  EXPECT_THAT([&] { read_predictions(scratch.write("p.csv", "view,previous_view,p_ego\n")); },
              fails_with("p.csv", "no predictions"));
}

}  // namespace
}  // namespace sav
