#include "sav/select.h"

#include <random>

#include <gmock/gmock.h>

#include "analysis/frame_analyzer.h"
#include "commands/common/run_context.h"
#include "media/render/mp4_writer.h"
#include "models/heads.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using testing::fails_with;
using ::testing::Field;

/// Two silent cameras of 8 s, and a starter on the generated frame encoder that takes every picture for a close-up.
class Select : public ::testing::Test {
 protected:
  Select() {
    film("head.mp4", /*dark_from=*/16);
    film("wide.mp4", /*dark_from=*/32);
    StoredModel starter{.kind = "starter",
                        .settings = {{"frames", {{"encoder", "generated:frames"}, {"patches", 16}}}}};
    starter.encoders["frames"] = FrameAnalyzer(RunContext(options.run, starter.settings).analysis()).identity();
    ViewClassifier{{at::zeros({96}), at::ones({1})}, at::zeros({48})}.store(starter.tensors);
    starter.write(options.model);
  }

  /// Noise that changes in every frame, and then black.
  void film(const std::string& name, int dark_from) const {
    const ImageSize size{56, 56};
    Mp4Writer writer(scratch / name, {.rate = {4, 1}, .size = size, .use = Mp4Use::kProxyPicture});
    std::mt19937 random(dark_from);
    for (int frame = 0; frame < 32; ++frame) {
      Image image{size, std::vector<uint8_t>(size_t{3} * size.width * size.height)};
      if (frame < dark_from) std::ranges::generate(image.rgb, [&] { return static_cast<uint8_t>(random()); });
      writer.write_frame(image);
    }
    writer.finish();
  }

  testing::Scratch scratch;
  SelectOptions options{
      .sources = {.cameras = {{scratch / "head.mp4", View::kEgo}, {scratch / "wide.mp4", View::kExo}}},
      .model = scratch / "starter",
      .run = {.settings = {"starter.opening_s=0"}, .cache = scratch / "cache"}};
};

TEST_F(Select, LeavesACloseUpThatGoesDarkAndWritesTheEdit) {
  options.outputs.files = {scratch / "cut.json"};
  const SelectResult result = select_views(options);
  ASSERT_THAT(result.edit.shots, ElementsAre(Field(&Shot::camera, 0), Field(&Shot::camera, 1)));
  // It goes dark at frame 16, and a sudden change counts against a camera from a second before.
  EXPECT_THAT(result.edit.shots[1].shoot.begin, ::testing::AllOf(::testing::Ge(12), ::testing::Le(16)));
  EXPECT_EQ(result.edit.shots[1].reason, "head is dark");
  EXPECT_EQ(result.edit.made_with.at("frames"), "generated:frames");
  EXPECT_EQ(export_edit(scratch / "cut.json", {}, options.run).edit.shots, result.edit.shots);
}

TEST_F(Select, ACameraWithoutARoleGetsTheOneThatItsPicturesSuggest) {
  options.sources.cameras[1].view.reset();
  EXPECT_EQ(select_views(options).edit.shoot.cameras[1].view, View::kEgo);
}

TEST_F(Select, FeaturesThatDoNotSuitTheModelAreRefused) {
  options.run.settings.emplace_back("frames.patches=9");
  EXPECT_THAT([&] { select_views(options); }, fails_with("16 patches", "9 patches"));
}

TEST_F(Select, KeepsTheWantedLengthOfWhatIsInteresting) {
  options.sources.cameras.pop_back();
  options.keep = Keep{.length = 4s};
  EXPECT_THAT(select_views(options).edit.shots, ElementsAre(Field(&Shot::shoot, FrameSpan{0, 16})));
}

}  // namespace
}  // namespace sav
