#include "core/fail.h"
#include "core/text.h"
#include "core/wsl.h"
#include "select/options.h"
#include "timeline/editors.h"
#include "timeline/media_files.h"

namespace sav {

void add_output_options(CLI::App& app, Outputs& outputs) {
  Dialect& dialect = outputs.dialect;
  app.add_option("-o,--output", outputs.files,
                 "A file to write: .fcpxml (Final Cut, Resolve), .xml (Premiere), .kdenlive, .mlt (Shotcut), .otio, "
                 ".edl, .json (editable), .html (review), .mp4, .srt, .vtt or .chapters.txt")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->group(kOutputGroup);

  const auto set_loudness = [&outputs](const std::string& text) {
    outputs.loudness = parse_number(with_plain_dashes(text));
    if (!outputs.loudness && to_lower(trim(text)) != "off")
      fail("--loudness {} is not a level; write -16 for that many LUFS, or off", text);
  };
  app.add_option_function<std::string>("--loudness", set_loudness,
                                       "Of an .mp4 (default -14); off keeps the recorded level")
      ->type_name("LUFS|off")
      ->group(kOutputGroup);
  const auto set_editor = [&dialect](const std::string& name) { dialect.editor = parse_editor(name); };
  app.add_option_function<std::string>("--for", set_editor,
                                       "Write for premiere, resolve, finalcut, kdenlive or shotcut")
      ->type_name("PROGRAM")
      ->group(kOutputGroup);

  const auto add_maps = [&dialect](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      PathMap& map = dialect.path_maps.emplace_back(parse_path_map(text));
      map.from = mounted_path(map.from).value_or(map.from);
    }
  };
  app.add_option_function<std::vector<std::string>>(
         "--remap", add_maps, R"(Where the media is on the editing machine, as in '/mnt/cards=D:\Shoot 1')")
      ->type_name("FROM=TO")
      ->allow_extra_args(false)
      ->group(kOutputGroup);

  const auto set_doubt = [&dialect](const std::string& text) {
    const std::optional<double> value = parse_number(text);
    if (!value || *value < 0 || *value > 1) fail("--mark-below {} is not a confidence; use 0 to 1, as in 0.6", text);
    dialect.mark_below = *value;
  };
  app.add_option_function<std::string>("--mark-below", set_doubt,
                                       "Mark the shots with less confidence than this; 0 marks none (default 0.6)")
      ->type_name("0-1")
      ->group(kOutputGroup);

  app.add_flag("--flat", dialect.flat, "Write the cut alone, without the other angles")->group(kOutputGroup);
  app.add_flag("--wide-edl", dialect.wide_edl, "Past 999 events, write one EDL with longer numbers, not several")
      ->group(kOutputGroup);
}

}  // namespace sav
