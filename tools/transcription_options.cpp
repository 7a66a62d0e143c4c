#include "transcription_options.h"

namespace sav {

std::array<CLI::Option*, 2> add_transcription_options(CLI::App& command, NarrationOptions& narration,
                                                      const std::string& group) {
  CLI::Option* off = command
                         .add_flag_callback(
                             "--no-transcribe", [&narration] { narration.transcribe = false; },
                             "Without a narration file, go by the pictures alone")
                         ->group(group);
  const auto add = [&](const std::string& name, std::string& value, const std::string& type, const std::string& help) {
    return command.add_option(name, value, help)->type_name(type)->group(group)->excludes(off);
  };
  return {
      add("--whisper", narration.whisper, "MODEL",
          "The speech model: tiny, base (default), small, medium, large-v3, large-v3-turbo, a hub name or a folder"),
      add("--language", narration.language, "CODE",
          "The spoken language, as in en, de or German (default: recognised)")};
}

}  // namespace sav
