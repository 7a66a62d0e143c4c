#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "narration/formats.h"
#include "narration/markup.h"

namespace sav {
namespace {

/// What the override blocks of one event have set so far.
struct Overrides {
  Time karaoke{};  ///< When the next syllable begins.
  bool drawing = false;
};

void apply_overrides(std::string_view block, Overrides& state, RawUtterance& utterance) {
  for (const std::string_view tag : split(block, '\\')) {
    const size_t digits = std::min(tag.find_first_of("0123456789"), tag.size());
    const std::string name = to_lower(tag.substr(0, digits));
    const double value = parse_number(tag.substr(digits)).value_or(0);
    if ((name == "k" || name == "kf" || name == "ko") && value / 100 < to_seconds(kMaxTime - state.karaoke)) {
      mark_time(utterance, state.karaoke);
      state.karaoke += from_seconds(value / 100);
    }
    if (name == "p") state.drawing = value > 0;
    // A second colour sets the first one back.
    if (tag == "u1" || (!utterance.highlight && (tag.starts_with("c&") || tag.starts_with("1c&")))) {
      utterance.highlight = utterance.text.size();
    }
  }
}

void append_event_text(RawUtterance& utterance, std::string_view text) {
  Overrides state{.karaoke = utterance.begin};
  for (size_t at = 0, close = 0; at < text.size(); ++at) {
    if (close <= at) close = text.find('}', at);
    const char next = at + 1 < text.size() ? text[at + 1] : ' ';
    if (text[at] == '{' && close != std::string_view::npos) {
      apply_overrides(text.substr(at + 1, close - at - 1), state, utterance);
      at = close;
    } else if (text[at] == '\\' && std::string_view("Nnh{}").find(next) != std::string_view::npos) {
      utterance.text += next == 'N' ? '\n' : next == 'n' || next == 'h' ? ' ' : next;
      ++at;
    } else if (!state.drawing) {
      utterance.text += text[at];
    }
  }
}

}  // namespace

RawNarration read_ass(const fs::path& path, std::string_view text) {
  // Both versions have these places unless a Format line says otherwise. The text comes last, and may hold commas.
  size_t start_field = 1, end_field = 2, text_field = 9;
  bool has_events = false;
  RawNarration raw;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const size_t colon = line.find(':');
    const std::string kind = to_lower(trim(line.substr(0, colon)));
    has_events |= kind == "[events]";
    if (!has_events || colon == std::string_view::npos || (kind != "format" && kind != "dialogue")) continue;
    const std::vector<std::string_view> fields = split(line.substr(colon + 1), ',');
    if (kind == "format") {
      for (size_t i = 0; i < fields.size(); ++i) {
        const std::string name = to_lower(trim(fields[i]));
        if (name == "start") start_field = i;
        if (name == "end") end_field = i;
        if (name == "text") text_field = i;
      }
      continue;
    }
    const bool is_whole = fields.size() > std::max({start_field, end_field, text_field});
    const std::optional<Time> begin = is_whole ? parse_time(fields[start_field]) : std::nullopt;
    const std::optional<Time> end = is_whole ? parse_time(fields[end_field]) : std::nullopt;
    if (!begin || !end) {
      fail_in(path, "line {}: cannot read the times and text in \"{:.60}\"; correct it or export it again", number,
              line);
    }
    append_event_text(raw.utterances.emplace_back(RawUtterance{.place = number, .begin = *begin, .end = end}),
                      line.substr(fields[text_field].data() - line.data()));
  }
  if (!has_events) fail_in(path, "has no [Events] section; export it again as ASS or SRT");
  return raw;
}

}  // namespace sav
