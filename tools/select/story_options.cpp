#include <cmath>
#include <regex>
#include <string>
#include <vector>

#include "command_line.h"
#include "core/fail.h"
#include "core/text.h"
#include "director/camera_range.h"
#include "select/options.h"
#include "select/timecodes.h"

namespace sav {
namespace {

constexpr const char* kPicture = "Picture";

/// Reads "1080x1920".
FrameSize parse_size(const std::string& text) {
  static const std::regex form(R"(\s*([0-9]{1,5})\s*(?:[xX*]|×)\s*([0-9]{1,5})\s*)");
  std::smatch match;
  if (!std::regex_match(text, match, form)) fail("--size {} is not WIDTHxHEIGHT; write 1080x1920 or 1280x720", text);
  return {std::stoi(match[1]), std::stoi(match[2])};
}

/// Reads "top" or "top=90".
CameraRotation parse_rotation(const std::string& text) {
  const size_t equals = text.rfind('=');
  if (equals == std::string::npos) return {text};
  const std::optional<double> degrees = parse_number(with_plain_dashes(text.substr(equals + 1)));
  if (!degrees || std::abs(*degrees) > 360 || *degrees != std::floor(*degrees)) {
    fail("--rotate {} is not CAMERA=DEGREES; write top=180, or top=90 for a quarter turn clockwise", text);
  }
  return {text.substr(0, equals), static_cast<int>(*degrees)};
}

}  // namespace

void add_story_options(CLI::App& app, StoryOptions& story) {
  const auto add_time = [&](const std::string& name, Time& time, const std::string& description) {
    add_time_option(
        app, name, [&time](Time typed) { time = typed; }, description)
        ->type_name("TIME")
        ->transform(
            [&app, is_end = name == "--to"](const std::string& text) { return as_shoot_time(app, text, is_end); })
        ->group(kStoryGroup);
  };
  const auto add_ranges = [&](const std::string& name, std::vector<TimeSpan>& ranges, const std::string& description) {
    const auto store = [&app, &ranges](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) {
        for (const std::string& range : as_shoot_ranges(app, text)) ranges.push_back(parse_time_range(range));
      }
    };
    app.add_option_function<std::vector<std::string>>(name, store, description)
        ->type_name("FROM-TO")
        ->allow_extra_args(false)
        ->group(kStoryGroup);
  };
  app.add_flag("--tighten", story.tighten, "Leave out dead time, chatter, fillers and bad takes")->group(kStoryGroup);
  add_time("--from", story.from, "Leave out what comes before this");
  add_time("--to", story.to, "Leave out what comes after this");
  add_ranges("--drop", story.drops, "Leave this out, as in 1:10-1:25");
  add_ranges("--hold", story.holds, "Never leave this out; with --edit, bring it back");
  const auto set_speed = [&story](const std::string& text) {
    story.fast_forward = parse_number(to_lower(text).ends_with('x') ? text.substr(0, text.size() - 1) : text);
    if (!story.fast_forward) fail("--fast-forward {} is not a speed; write 4 for four times as fast", text);
  };
  app.add_option_function<std::string>("--fast-forward", set_speed, "Play long silent work this many times as fast")
      ->type_name("N")
      ->group(kStoryGroup);
}

void add_framing_options(CLI::App& app, FramingOptions& framing) {
  app.add_flag("--punch-in", framing.punch_in, "Use crops around the face and the hands as further angles")
      ->group(kPicture);
  app.add_option_function<std::string>(
         "--size", [&framing](const std::string& text) { framing.size = parse_size(text); },
         "The finished picture, as in 1080x1920; crops that hold the subject fill it")
      ->type_name("WxH")
      ->group(kPicture);
  const auto add_rotations = [&framing](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) framing.rotations.push_back(parse_rotation(text));
  };
  app.add_option_function<std::vector<std::string>>("--rotate", add_rotations,
                                                    "Turn this camera's picture clockwise (default: by 180 degrees)")
      ->type_name("CAMERA[=DEGREES]")
      ->allow_extra_args(false)
      ->group(kPicture);
}

}  // namespace sav
