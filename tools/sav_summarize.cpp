#include "command_line.h"
#include "core/fail.h"
#include "edit_summary.h"
#include "sav/summarize.h"
#include "select/options.h"

namespace sav {
namespace {

constexpr const char* kShortHelp = R"(Keeps the highlights of a video.

  sav-summarize ride.mp4 --keep 15% -o short.mp4

  --keep AMOUNT        a share or a length, as in 15%, 90s or 1:30
  -o FILE              .mp4, .xml (Premiere), .fcpxml (Final Cut), .otio, .edl,
                       .kdenlive, .mlt (Shotcut), .json, .html or .srt
  --for resolve        write the .fcpxml for Resolve
  --narration FILE     subtitles or a transcript (default: transcribed)
  --size 1080x1920     the finished picture
  --drop 1:10-1:25     leave that out; --hold keeps it
  --model FOLDER       a model from sav-train highlights
  --force              replace files that exist
  --help-all           list every option
)";

constexpr const char* kExamples = R"(Examples:
  sav-summarize ride.mp4 --keep 15% -o short.mp4
  sav-summarize talk.mp4 --narration talk.srt --keep 90s --for premiere -o short.xml
  sav-summarize cards/gopro --model my-highlights --view close-up --keep 2:30 -o short.otio)";

void define(CLI::App& app, SummarizeOptions& options) {
  app.description("Keeps the highlights of a video, and writes them as an edit.")->footer(kExamples);
  set_short_help(app, kShortHelp);
  app.add_option("video", options.video, "A file, or a folder of one camera's files")->type_name("")->required();
  add_keep_option(app, [&options](Keep keep) { options.keep = keep; })->required();
  app.add_option("--model", options.model, "A model from sav-train highlights (default: the training-free scorer)")
      ->type_name("FOLDER");
  const auto set_view = [&options](const std::string& text) {
    options.view = parse_view(text);
    if (!options.view) fail("--view {} is unknown; use close-up for first person, or wide for third", text);
  };
  app.add_option_function<std::string>(
         "--view", set_view,
         "Whether the video is first-person (close-up, ego) or not (wide, exo) (default: recognised)")
      ->type_name("VIEW");
  add_narration_options(app, options.narration);
  add_story_options(app, options.story);
  add_framing_options(app, options.framing);
  add_output_options(app, options.outputs);
  add_run_options(app, options.run);
  app.callback([&options] {
    if (options.outputs.files.empty()) fail("there is no file to write; name one, as in -o short.mp4");
    const SelectResult result = summarize_video(options);
    print_result(result);
  });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  sav::SummarizeOptions options;
  return sav::run_tool(argc, argv, "sav-summarize", [&](CLI::App& app) { sav::define(app, options); });
}
