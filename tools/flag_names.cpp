#include "flag_names.h"

#include <map>

namespace sav {

std::string with_flags(std::string message) {
  static const std::map<std::string, std::string> flags{
      {"`View::kEgo`", "--close-up"},
      {"`View::kExo`", "--wide"},
      {"`audio`", "--audio"},
      {"`audio_channel`", "--audio-channel"},
      {"`bans`", "--ban"},
      {"`cache`", "--cache"},
      {"`classifier`", "--classifier"},
      {"`clips`", "--clips"},
      {"`close_up_bias`", "--close-up-bias"},
      {"`common_span`", "--common-span"},
      {"`config`", "--config"},
      {"`dataset`", "--dataset"},
      {"an empty `detector`", "--from-scratch"},
      {"`device`", "--device"},
      {"`drops`", "--drop"},
      {"`edits`", "--edit"},
      {"`fast_forward`", "--fast-forward"},
      {"`folds`", "--folds"},
      {"`force`", "--force"},
      {"`from`", "--from"},
      {"`highlight_model`", "--highlight-model"},
      {"`holds`", "--hold"},
      {"`keep`", "--keep"},
      {"`loudness`", "--loudness"},
      {"`max_shot`", "--max-shot"},
      {"`min_shot`", "--min-shot"},
      {"`min_votes`", "--min-votes"},
      {"`model`", "--model"},
      {"`narration.clock`", "--narration-clock"},
      {"`narration.file`", "--narration"},
      {"`narration.language`", "--language"},
      {"`narration.transcribe = false`", "--no-transcribe"},
      {"`narration.whisper`", "--whisper"},
      {"`nudges`", "--nudge"},
      {"`offsets`", "--offset"},
      {"`output`", "-o"},
      {"`path_maps`", "--remap"},
      {"`per_page`", "--per-page"},
      {"`pins`", "--pin"},
      {"`presenter`", "--presenter"},
      {"`rate`", "--rate"},
      {"`rotations`", "--rotate"},
      {"`samples`", "--samples"},
      {"`settings`", "--set"},
      {"`size`", "--size"},
      {"`skip`", "--skip"},
      {"`speakers`", "--speaker"},
      {"`split`", "--split"},
      {"`start_timecode`", "--start-timecode"},
      {"`sync`", "--sync"},
      {"`takes.root`", "--takes"},
      {"`to`", "--to"},
      {"`variants`", "--variants"},
      {"`weights`", "--weights"},
      {"`wide_ending`", "--wide-ending"},
      {"`wide_opening`", "--wide-opening"},
  };
  for (const auto& [field, flag] : flags) {
    for (size_t at = message.find(field); at != std::string::npos; at = message.find(field, at))
      message.replace(at, field.size(), flag);
  }
  return message;
}

}  // namespace sav
