#include "commands/common/settings.h"

#include <gmock/gmock.h>

#include "support/matchers.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::fails_with;

TEST(Settings, LaterLayersWin) {
  const json of_model{{"frames", {{"patches", 16}, {"per_second", 1}}}, {"model", {{"width", 8}, {"recency", 7}}}};
  const Settings settings =
      read_settings({.config = "paper", .settings = {"frames.patches=64", "precision=bf16"}}, of_model);
  EXPECT_EQ(settings.frames.patches, 64);
  EXPECT_EQ(settings.frames.per_second, 4);
  EXPECT_EQ(settings.precision, Precision::kBf16);
  EXPECT_EQ(read_settings({}, of_model).model.recency, 7);
}

TEST(Settings, TinyHasGeneratedEncodersUnlessTheModelHasRealOnes) {
  const auto encoders = [](const json& of_model) {
    const Settings settings = read_settings({.config = "tiny"}, of_model);
    return settings.frames.encoder + " " + settings.text.encoder;
  };
  EXPECT_EQ(encoders(json::object()), "generated:frames generated:text");
  EXPECT_EQ(encoders({{"frames", {{"encoder", "generated:frames"}}}}), "generated:frames generated:text");
  EXPECT_EQ(encoders({{"frames", {{"encoder", "a/b"}}}}), "a/b " + read_settings({}).text.encoder);
}

TEST(Settings, EveryNumberHasLimitsAndIsNamedWhenOutsideThem) {
  const json flat = read_settings({}).given.flatten();
  int numbers = 0;
  for (const auto& [pointer, value] : flat.items()) {
    if (!value.is_number()) continue;
    std::string key = pointer.substr(1);
    std::ranges::replace(key, '/', '.');
    EXPECT_THAT([&] { read_settings({.settings = {key + "=-1"}}); }, fails_with("the setting " + key + " is -1"));
    ++numbers;
  }
  EXPECT_GT(numbers, 70);
}

TEST(Settings, BadChoicesAndShapesAreNamed) {
  EXPECT_THAT([] { read_settings({.settings = {"precision=fp8"}}); }, fails_with("fp8", "bf16"));
  EXPECT_THAT([] { read_settings({.settings = {"model.width=6"}}); }, fails_with("model.width", "model.heads"));
  EXPECT_THAT([] { read_settings({.settings = {"frames.pathces=9"}}); }, fails_with("frames.pathces", "patches"));
}

TEST(Settings, AChangeIsStoredAsIfItHadBeenTypedAndTheRestAsItWas) {
  const RunOptions run{.settings = {"train.rate=1"}};
  const Settings changed = read_settings(run, json::object(), [](Settings& settings) {
    settings.sample.frames_span = 4s;
    settings.sample.next_words = false;
    settings.moments.labels = LabelLevel::kClip;
  });
  const Settings typed = read_settings(
      {.settings = {"train.rate=1", "sample.frames_s=4", "inputs.next_words=false", "sample.labels=clip"}});
  EXPECT_EQ(changed.given.dump(), typed.given.dump());
  EXPECT_EQ(changed.stored("train.rate").dump(), "1");
  EXPECT_THAT([&] { read_settings(run, json::object(), [](Settings& settings) { settings.sample.frames_span = 1h; }); },
              fails_with("sample.frames_s"));
}

}  // namespace
}  // namespace sav
