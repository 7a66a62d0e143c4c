#include "core/fail.h"
#include "core/text.h"
#include "select/options.h"
#include "transcription_options.h"

namespace sav {
namespace {

constexpr const char* kNarration = "Narration";

/// A bare number could be either, so it is refused.
Keep parse_keep(const std::string& typed) {
  const std::string text = to_lower(trim(typed));
  const std::string_view number = trim(std::string_view(text).substr(0, text.size() - 1));
  if (text.ends_with('%')) {
    if (const std::optional<double> percent = parse_number(number)) return {*percent / 100};
  } else if (text.ends_with('s') || text.find(':') != std::string::npos) {
    if (const std::optional<Time> length = parse_time(text.ends_with('s') ? number : text)) return {.length = length};
  }
  fail("--keep {} is neither a share nor a length; write 15%, 90s or 1:30", typed);
}

}  // namespace

CLI::Option* add_keep_option(CLI::App& app, const std::function<void(Keep)>& store) {
  const auto parse = [store](const std::string& text) { store(parse_keep(text)); };
  return app.add_option_function<std::string>("--keep", parse, "Keep about this much, as in 15%, 90s or 1:30")
      ->type_name("AMOUNT");
}

void add_narration_options(CLI::App& app, NarrationOptions& narration) {
  const auto add = [&](const std::string& name, auto& value, const std::string& type, const std::string& description) {
    return app.add_option(name, value, description)->type_name(type)->group(kNarration);
  };
  CLI::Option* file = add("--narration", narration.file, "FILE", "What is said: subtitles, or a transcript with times");
  add("--narration-clock", narration.clock, "CAMERA|FILE",
      "Whose times the narration follows (default: the soundtrack's)");
  for (CLI::Option* option : add_transcription_options(app, narration, kNarration)) option->excludes(file);
}

}  // namespace sav
