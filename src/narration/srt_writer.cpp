#include "narration/srt_writer.h"

#include <fmt/format.h>

#include "narration/sentences.h"
#include "narration/timestamps.h"

namespace sav {
std::string to_srt(const Narration& narration, std::string_view clock) {
  std::string text;
  int number = 0;
  if (!clock.empty())
    text = fmt::format("{}\n{} --> {}\n{}{}\n\n", ++number, format_timestamp({}, ','), format_timestamp({}, ','),
                       kClockNote, clock);
  for (const Utterance& sentence : to_sentences(narration)) {
    text += fmt::format("{}\n{} --> {}\n", ++number, format_timestamp(sentence.span.begin, ','),
                        format_timestamp(sentence.span.end, ','));
    for (const char c : sentence.text) text += c == '<' ? std::string_view("&lt;") : std::string_view(&c, 1);
    text += "\n\n";
  }
  return text;
}

}  // namespace sav
