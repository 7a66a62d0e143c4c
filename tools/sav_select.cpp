#include <map>

#include "command_line.h"
#include "core/fail.h"
#include "director/camera_range.h"
#include "edit_summary.h"
#include "sav/select.h"

namespace sav {
namespace {

constexpr const char* kExamples = R"(Examples:
  sav-select shoot/*.mp4 -o cut.otio -o cut.mp4
  sav-select --ego head.mp4 --exo wide.mov --narration talk.srt --min-shot 3 -o cut.edl
  sav-select shoot/*.mp4 --pin wide@0-8 --ban head@1:10-1:25 -o cut.json
  sav-select --edit cut.json -o cut.edl)";

constexpr const char* kInputs = "Footage";
constexpr const char* kRules = "Rules";
constexpr const char* kOutputs = "Output";

struct Arguments {
  SelectOptions select;
  std::vector<std::string> ego, exo, unlabelled;
  std::filesystem::path edit;
};

void add_footage_options(CLI::App& app, Arguments& arguments) {
  Sources& sources = arguments.select.sources;
  app.add_option("camera", arguments.unlabelled, "A camera's video; its role is recognised")->type_name("");
  app.add_option("--ego", arguments.ego, "A head camera, or a close-up of the work")
      ->type_name("CAMERA")
      ->allow_extra_args(false)
      ->group(kInputs);
  app.add_option("--exo", arguments.exo, "A wide camera; the first sets the rate and size")
      ->type_name("CAMERA")
      ->allow_extra_args(false)
      ->group(kInputs);
  app.add_option("--audio", sources.audio, "The soundtrack (default: a wide camera's)")
      ->type_name("FILE")
      ->group(kInputs);
  app.add_option("--narration", arguments.select.narration, "What is said: SRT, WebVTT, Whisper JSON or CSV")
      ->type_name("FILE")
      ->group(kInputs);
  const auto set_sync = [&sources](const std::string& name) {
    const std::map<std::string, Sync> methods{
        {"auto", Sync::kAuto}, {"none", Sync::kNone}, {"timecode", Sync::kTimecode}};
    if (!methods.contains(name)) fail("--sync {} is not available; use auto, none or timecode", name);
    sources.sync = methods.at(name);
  };
  app.add_option_function<std::string>("--sync", set_sync,
                                       "auto (default): files of equal length are in sync. none: all start together. "
                                       "timecode: the cameras were jammed")
      ->type_name("HOW")
      ->group(kInputs);
  app.add_option("--model", arguments.select.model, "A detector, selector or starter (default: the shipped starter)")
      ->type_name("FOLDER")
      ->group(kInputs);
}

void add_rule_options(CLI::App& app, Rules& rules) {
  const auto add_length = [&](const std::string& name, auto& length, const std::string& description) {
    add_time_option(app, name, [&length](Time time) { length = time; }, description)->group(kRules);
  };
  const auto add_ranges = [&](const std::string& name, std::vector<CameraRange>& ranges,
                              const std::string& description) {
    const auto store = [&ranges](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) ranges.push_back(parse_camera_range(text));
    };
    app.add_option_function<std::vector<std::string>>(name, store, description)
        ->type_name("CAMERA[@FROM-TO]")
        ->allow_extra_args(false)
        ->group(kRules);
  };
  add_length("--min-shot", rules.min_shot, "The shortest shot (default 2)");
  add_length("--max-shot", rules.max_shot, "The longest shot (default: no limit)");
  app.add_option("--close-up-bias", rules.close_up_bias, "1 gives more close-ups, -1 fewer; 3 is strong (default 0)")
      ->type_name("AMOUNT")
      ->group(kRules);
  add_length("--wide-opening", rules.wide_opening, "Open on wide cameras for this long");
  add_length("--wide-ending", rules.wide_ending, "End on wide cameras for this long");
  add_ranges("--pin", rules.pins, "Show this camera, as in wide@0-8");
  add_ranges("--ban", rules.bans, "Do not show this camera, as in head@1:10-1:25");
}

void add_format_options(CLI::App& app, SelectOptions& select) {
  const auto set_rate = [&select](const std::string& text) {
    select.rate = parse_frame_rate(text);
    if (!select.rate) fail("--rate {} is not a frame rate; write 25, 29.97 or 24000/1001", text);
  };
  app.add_option_function<std::string>("--rate", set_rate, "The edit's frame rate (default: the first wide camera's)")
      ->type_name("FPS")
      ->group(kOutputs);
  app.add_option("--start-timecode", select.start_timecode, "As in 01:00:00:00, or 01:00:00;00 for drop-frame")
      ->type_name("TIME")
      ->group(kOutputs);
}

void run(Arguments& arguments) {
  SelectOptions& select = arguments.select;
  for (const std::string& path : arguments.ego) select.sources.cameras.push_back({path, View::kEgo});
  for (const std::string& path : arguments.exo) select.sources.cameras.push_back({path, View::kExo});
  for (const std::string& path : arguments.unlabelled) select.sources.cameras.push_back({path});
  const SelectResult result =
      arguments.edit.empty() ? select_views(select) : export_edit(arguments.edit, select.outputs, select.run);
  if (wants_summary()) fmt::print("{}", summarize(result));
}

void define(CLI::App& app, Arguments& arguments) {
  app.description("Chooses which camera to show when, and writes the edit.");
  app.footer(kExamples);
  add_footage_options(app, arguments);
  add_rule_options(app, arguments.select.rules);
  add_format_options(app, arguments.select);
  const std::vector<CLI::Option*> analysis_options = app.get_options(
      [&](CLI::Option* option) { return option != app.get_help_ptr() && option != app.get_version_ptr(); });
  app.add_option("-o,--output", arguments.select.outputs, "A file to write: .edl, .otio, .json (editable) or .mp4")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->required()
      ->group(kOutputs);
  app.add_option("--edit", arguments.edit, "Export this .json edit instead of analysing footage")
      ->type_name("FILE")
      ->group(kOutputs);
  add_run_options(app, arguments.select.run);
  app.callback([&arguments, analysis_options] {
    for (const CLI::Option* option : analysis_options) {
      if (option->count() > 0 && !arguments.edit.empty()) {
        fail("--edit exports a finished edit, so it takes no {}; leave one of them out", option->get_name());
      }
    }
    run(arguments);
  });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  sav::Arguments arguments;
  return sav::run_tool(argc, argv, "sav-select", [&](CLI::App& app) { sav::define(app, arguments); });
}
