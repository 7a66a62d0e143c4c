#include <cmath>
#include <regex>

#include "core/fail.h"
#include "core/text.h"
#include "select/options.h"

namespace sav {
namespace {

constexpr const char* kInputs = "Footage";

Sync parse_sync(std::string_view text) {
  const std::string name = to_lower(text);
  if (name == "auto") return Sync::kAuto;
  if (name == "none") return Sync::kNone;
  if (name == "audio") return Sync::kAudio;
  if (name == "timecode") return Sync::kTimecode;
  fail("--sync {} is not available; use auto, none, audio or timecode", text);
}

/// Reads a number from 1, or "all".
int parse_channel(std::string_view text) {
  constexpr int kMostInAWav = 65535;
  if (to_lower(text) == "all") return kAllChannels;
  const std::optional<double> number = parse_number(text);
  if (!number || *number < 1 || *number > kMostInAWav || *number != std::floor(*number)) {
    fail("--audio-channel {} is not a channel; count them from 1, or write all", text);
  }
  return static_cast<int>(*number) - 1;
}

/// Reads "side=12.5" or "C0002.MP4=-1:15,5".
NamedTime parse_named_time(std::string_view option, std::string_view text) {
  const size_t equals = text.rfind('=');
  const std::string_view name = trim(text.substr(0, equals));
  std::string value = with_plain_dashes(equals == std::string_view::npos ? "" : trim(text.substr(equals + 1)));
  const bool negative = value.starts_with('-');
  if (negative || value.starts_with('+')) value.erase(0, 1);
  const std::optional<Time> time = parse_time(value);
  if (name.empty() || !time) {
    fail("{0} {1} is not NAME=SECONDS; write {0} side=12.5 or {0} C0002.MP4=-1:15.5, within {2}", option, text,
         format_time(kMaxTime));
  }
  return {std::string(name), negative ? -*time : *time};
}

/// Reads "host=lav.wav" or "guest=rec.wav:2".
Speaker parse_speaker(std::string_view text) {
  const size_t equals = text.find('=');
  Speaker speaker{std::string(trim(text.substr(0, equals)))};
  if (equals != std::string_view::npos) speaker.sound = trim(text.substr(equals + 1));
  static const std::regex with_channel("(.+):([1-9][0-9]{0,4})");
  std::error_code absent;
  if (std::smatch match;
      !std::filesystem::exists(speaker.sound, absent) && std::regex_match(speaker.sound, match, with_channel)) {
    speaker.channel = std::stoi(match[2]) - 1;
    speaker.sound = match[1].str();
  }
  if (speaker.camera.empty() || speaker.sound.empty()) {
    fail("--speaker {} is not CAMERA=SOUND; write host=lav.wav, or guest=rec.wav:2 for a channel", text);
  }
  return speaker;
}

CLI::Option* add_cameras(CLI::App& app, const std::string& name, Sources& sources, std::optional<View> view,
                         const std::string& description) {
  const auto store = [&sources, view](const std::vector<std::string>& paths) {
    for (const std::string& path : paths) sources.cameras.push_back({path, view});
    // Those with a role come first, so that the first --wide is the main camera.
    std::ranges::stable_sort(sources.cameras, {}, [](const CameraSource& camera) { return camera.view != View::kEgo; });
    std::ranges::stable_sort(sources.cameras, {}, [](const CameraSource& camera) { return !camera.view; });
  };
  return app.add_option_function<std::vector<std::string>>(name, store, description);
}

void add_named_times(CLI::App& app, const std::string& name, std::vector<NamedTime>& times,
                     const std::string& description) {
  const auto store = [&times, name](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) times.push_back(parse_named_time(name, text));
  };
  app.add_option_function<std::vector<std::string>>(name, store, description)
      ->type_name("NAME=SECONDS")
      ->allow_extra_args(false)
      ->group(kInputs);
}

}  // namespace

void add_footage_options(CLI::App& app, Sources& sources) {
  sources.find_devices = true;
  add_cameras(app, "camera", sources, std::nullopt,
              "A camera's video or card, whose role is recognised; or the folder of a whole shoot")
      ->type_name("");
  add_cameras(app, "--close-up,--ego", sources, View::kEgo, "A camera on the work: overhead, on the head, or close by")
      ->type_name("CAMERA")
      ->allow_extra_args(false)
      ->group(kInputs);
  add_cameras(app, "--wide,--exo", sources, View::kExo, "A wide camera; the first usually sets the rate and size")
      ->type_name("CAMERA")
      ->allow_extra_args(false)
      ->group(kInputs);
  const auto store_audio = [&sources](const std::vector<std::string>& paths) {
    sources.audio = paths.front();
    sources.more_audio.assign(paths.begin() + 1, paths.end());
  };
  app.add_option_function<std::vector<std::string>>(
         "--audio", store_audio,
         "A microphone's file or a recorder's folder; repeat it for several (default: the best sound there is)")
      ->type_name("PATH")
      ->allow_extra_args(false)
      ->group(kInputs);
  app.add_option_function<std::string>(
         "--audio-channel", [&sources](const std::string& text) { sources.audio_channel = parse_channel(text); },
         "The channel of --audio to use, from 1, or all (default: each that has a voice of its own)")
      ->type_name("N")
      ->group(kInputs);
  app.add_option("--presenter", sources.presenter, "The camera that the presenter talks to (default: recognised)")
      ->type_name("CAMERA")
      ->group(kInputs);
  const auto store_speakers = [&sources](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) sources.speakers.push_back(parse_speaker(text));
  };
  app.add_option_function<std::vector<std::string>>(
         "--speaker", store_speakers,
         "This camera shows the person on that microphone, as in host=lav.wav or guest=rec.wav:2; repeat it for each")
      ->type_name("CAMERA=SOUND")
      ->allow_extra_args(false)
      ->group(kInputs);
  app.add_option("--skip", sources.skip, "Leave this file or device of a folder out")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->group(kInputs);
  app.add_option_function<std::string>(
         "--sync", [&sources](const std::string& text) { sources.sync = parse_sync(text); },
         "auto (default): by sound, but silent files of equal length are in sync. audio: without that exception. "
         "timecode: by jam-synced timecode. none: all start together")
      ->type_name("HOW")
      ->group(kInputs);
  add_named_times(app, "--offset", sources.offsets,
                  "How long this camera or file starts after the first --wide camera, or else the first camera that is "
                  "not --close-up, as in side=-2.5");
  add_named_times(app, "--nudge", sources.nudges, "Move this camera or file later than sync put it, as in wide=0.02");
}

}  // namespace sav
