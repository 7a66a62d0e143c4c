#include "command_line.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "director/camera_range.h"
#include "edit_summary.h"
#include "flag_names.h"
#include "sav/select.h"
#include "select/first_look.h"
#include "select/options.h"
#include "select/serving.h"
#include "select/timecodes.h"

namespace sav {
namespace {

constexpr const char* kShortHelp = R"(Chooses which camera to show when, and what to keep.

  sav-select shoot/                         write a page to review the cut in
  sav-select shoot/ --tighten -o cut.mp4    make a video without the outtakes
  sav-select --edit cut.json --serve        change an edit in the browser

Give the shoot's folder, or a file or a card for each camera.

  -o FILE              .mp4, .xml (Premiere), .fcpxml (Final Cut), .otio, .edl,
                       .kdenlive, .mlt (Shotcut), .json, .html or .srt
  --for resolve        write the .fcpxml for Resolve
  --close-up CAMERA    a camera on the work: overhead, on the head or close by
  --wide CAMERA        a camera on the presenter or the room
  --audio PATH         the microphone or recorder to hear
  --tighten            leave out waits, chatter, fillers and bad takes
  --keep 90s           keep about that much of the highlights
  --punch-in           use crops of the face and the hands as further angles
  --size 1080x1920     the finished picture
  --pin wide@0-8       show that camera then; --ban does the opposite
  --drop 1:10-1:25     leave that out; --hold keeps it
  --serve              open the review page, which saves and exports
  --help-all           list every option
)";

constexpr const char* kExamples = R"(Examples:
  sav-select cards/gopro cards/phone cards/wide --audio cards/recorder -o review.html
  sav-select take.mp4 --tighten -o cut.json --serve
  sav-select shoot/ --for premiere -o cut.xml -o cut.mp4
  sav-select --close-up head.mp4 --wide wide.mov --narration talk.srt --min-shot 3 -o cut.edl
  sav-select shoot/ --pin wide@0-8 --ban head@1:10-1:25 -o cut.json
  sav-select take.mp4 --tighten --punch-in -o cut.json -o cut.mp4 -o cut.srt
  sav-select shoot/ --keep 60s --size 1080x1920 -o short.mp4
  sav-select --edit cut.json --for resolve -o cut.fcpxml)";

constexpr const char* kRules = "Rules";

struct Arguments {
  SelectOptions select;
  std::filesystem::path edit;
  bool check = false;
  bool serve = false;
};

void add_rule_options(CLI::App& app, Rules& rules) {
  const auto add_length = [&](const std::string& name, auto& length, const std::string& description) {
    add_time_option(app, name, [&length](Time time) { length = time; }, description)->group(kRules);
  };
  const auto add_ranges = [&](const std::string& name, std::vector<CameraRange>& ranges,
                              const std::string& description) {
    const auto store = [&app, &ranges](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) {
        for (const std::string& range : as_shoot_ranges(app, text)) ranges.push_back(parse_camera_range(range));
      }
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
      ->group(kOutputGroup);
  app.add_option("--start-timecode", select.start_timecode,
                 "The first frame's timecode, as in 01:00:00:00, or 01:00:00;00 for drop-frame")
      ->type_name("TIME")
      ->group(kOutputGroup);
  app.add_flag("--common-span", select.common_span, "Leave out the head and tail in which only some cameras roll")
      ->group(kOutputGroup);
}

void run_check(const SelectOptions& select) {
  int failures = 0;
  for (const SetupCheck& check : check_setup(select)) {
    fmt::print("{:7} {:14} {}\n", check.passed ? "ok" : "FAILED", check.subject, with_flags(check.finding));
    failures += check.passed ? 0 : 1;
  }
  if (failures > 0) throw SystemError(fmt::format("{} failed", counted(failures, "check")));
}

void run(Arguments& arguments) {
  SelectOptions& select = arguments.select;
  if (arguments.check) return run_check(select);
  if (const auto& cameras = select.sources.cameras; cameras.size() == 1 && extension_of(cameras[0].path) == ".json")
    fail_in(cameras[0].path, "is no footage; if it is an edit file, put --edit before it");
  const std::filesystem::path served = arguments.serve ? choose_served_file(arguments.edit, select) : "";
  const bool is_first_look = select.outputs.files.empty() && !arguments.serve;
  // The edit file that is read is an input, which not even --force replaces.
  if (is_first_look) name_first_look(select.outputs, select.run.force && arguments.edit.empty());
  const SelectResult result = arguments.edit.empty() ? select_views(select) : revise_edit(arguments.edit, select);
  print_result(result);
  if (is_first_look) print_next_steps(select.outputs);
  if (arguments.serve) serve_in_browser(served, result.edit, select);
}

void define(CLI::App& app, Arguments& arguments) {
  app.description("Chooses which camera to show when, and writes the edit.");
  app.footer(kExamples);
  set_short_help(app, kShortHelp);
  add_footage_options(app, arguments.select.sources);
  add_narration_options(app, arguments.select.narration);
  add_format_options(app, arguments.select);
  const std::vector<CLI::Option*> footage_options = app.get_options([&](CLI::Option* option) {
    return option->get_group() != app.get_help_ptr()->get_group() || option->get_positional();
  });

  app.add_option("--model", arguments.select.model, "A style that you have taught it (default: the built-in one)")
      ->type_name("FOLDER")
      ->group(kRules);
  add_rule_options(app, arguments.select.rules);
  add_story_options(app, arguments.select.story);
  CLI::Option* keep = add_keep_option(app, [&arguments](Keep amount) { arguments.select.keep = amount; });
  app.add_option("--highlight-model", arguments.select.highlight_model,
                 "A model from sav-train highlights that chooses what to keep (default: built in)")
      ->type_name("FOLDER")
      ->needs(keep->group(kStoryGroup))
      ->group(kStoryGroup);
  add_framing_options(app, arguments.select.framing);
  add_output_options(app, arguments.select.outputs);
  app.add_option("--edit", arguments.edit,
                 "Export this .json edit, or change it by the other options, instead of reading cards")
      ->type_name("FILE")
      ->group(kOutputGroup);

  app.add_flag("--serve", arguments.serve, "Open the review page, which then saves, exports and cuts again")
      ->group(kOutputGroup);
  app.add_flag("--check", arguments.check, "Test the installation and fetch the models, for working offline")
      ->group("General");
  add_run_options(app, arguments.select.run);
  app.callback([&app, &arguments, footage_options] {
    for (const CLI::Option* option : footage_options) {
      if (option->count() > 0 && !arguments.edit.empty()) {
        fail(
            "an edit file has its own footage, words and rate, so --edit takes no {}; to change those, run again on "
            "the shoot",
            option->get_name());
      }
    }
    // The short shots of an edit file are its owner's choice.
    if (!arguments.edit.empty() && app.count("--min-shot") == 0) arguments.select.rules.min_shot = {};
    run(arguments);
  });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  sav::Arguments arguments;
  return sav::run_tool(argc, argv, "sav-select", [&](CLI::App& app) { sav::define(app, arguments); });
}
