#include "narration/srt_writer.h"

#include <fmt/format.h>

#include "narration/sentences.h"

namespace sav {
namespace {

std::string stamp(Time time) {
  const std::chrono::hh_mm_ss parts(std::chrono::round<std::chrono::milliseconds>(std::max(time, Time{})));
  return fmt::format("{:02}:{:02}:{:02},{:03}", parts.hours().count(), parts.minutes().count(), parts.seconds().count(),
                     parts.subseconds().count());
}

}  // namespace

std::string to_srt(const Narration& narration, std::string_view clock) {
  std::string text;
  int number = 0;
  if (!clock.empty()) text = fmt::format("{}\n{} --> {}\n{}{}\n\n", ++number, stamp({}), stamp({}), kClockNote, clock);
  for (const Utterance& sentence : to_sentences(narration)) {
    text += fmt::format("{}\n{} --> {}\n", ++number, stamp(sentence.span.begin), stamp(sentence.span.end));
    for (const char c : sentence.text) text += c == '<' ? std::string_view("&lt;") : std::string_view(&c, 1);
    text += "\n\n";
  }
  return text;
}

}  // namespace sav
