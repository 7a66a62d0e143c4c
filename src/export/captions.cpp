#include "export/captions.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <ranges>
#include <span>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "core/text.h"
#include "core/unicode.h"
#include "narration/timestamps.h"
#include "narration/words.h"
#include "story/chapters.h"
#include "story/transcript.h"
#include "timeline/events.h"
#include "timeline/exporters/one_line.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

// The limits that broadcasters and streaming services usually set. Widths are in Latin letters.
constexpr int kLineWidth = 42, kVerticalLineWidth = 32;
constexpr Time kLongestCaption = 7s;

/// The words of one sentence that are heard without a long pause, on the finished video's clock.
using Phrase = std::vector<Word>;

/// Mends the text where `word` now follows the last word of `phrases`, and no longer `removed`.
void mend_join(const Word& removed, std::vector<Phrase>& phrases, Word& word) {
  if (!phrases.back().empty()) {
    std::string& before = phrases.back().back().text;
    if (is_filler_word(removed.text) && before.ends_with(',')) before.pop_back();
  } else if (phrases.size() == 1 || ends_sentence(phrases.end()[-2].back().text)) {
    if (word.text.front() >= 'a' && word.text.front() <= 'z') word.text.front() += 'A' - 'a';
  }
}

/// A word is kept if its middle is.
std::vector<Phrase> heard_phrases(const Edit& edit) {
  std::vector<std::pair<Word, size_t>> words;  // With its line.
  for (size_t line = 0; line < edit.transcript.size(); ++line) {
    for (Word& word : words_of(edit.transcript[line])) words.emplace_back(std::move(word), line);
  }
  const auto middle = [](const auto& entry) { return entry.first.span.middle(); };
  std::ranges::stable_sort(words, {}, middle);

  std::vector<Phrase> phrases;
  auto last_heard = words.end();
  for (const Shot& run : unbroken_runs(edit)) {
    const TimeSpan shoot = edit.rate.times_of(run.shoot), finished = edit.rate.times_of(run.finished);
    const auto placed = [&](Time time) {
      return std::clamp(finished.begin + std::chrono::round<Time>((time - shoot.begin) / run.speed), finished.begin,
                        finished.end);
    };
    for (auto next = std::ranges::lower_bound(words, shoot.begin, {}, middle);
         next != words.end() && middle(*next) < shoot.end; ++next) {
      Word word{{placed(next->first.span.begin), placed(next->first.span.end)}, one_line(next->first.text)};
      if (phrases.empty() || next->second != last_heard->second ||
          word.span.begin - phrases.back().back().span.end > 1s)
        phrases.emplace_back();
      const bool follows_removal = next != words.begin() && std::prev(next) != last_heard;
      last_heard = next;
      if (follows_removal) mend_join(std::prev(next)->first, phrases, word);
      phrases.back().push_back(word);
    }
  }
  return phrases;
}

std::string text_of(std::span<const Word> words) {
  std::string text;
  for (const Word& word : words) append_word(text, word.text);
  return text;
}

int width_of(std::span<const Word> words) { return display_width(text_of(words)); }

/// How badly a break reads before `words[at]`, in letters of imbalance that are worth avoiding it.
int break_cost(std::span<const Word> words, size_t at) {
  if (ends_clause(words[at - 1].text)) return 0;
  if (is_in_list(normalized_word(words[at - 1].text),
                 " a an the my your this of to in on at with for from and i we you "))
    return 36;
  return is_in_list(normalized_word(words[at].text),
                    " and but or so because that which until when if to with in on for from ")
             ? 10
             : 22;
}

/// The words on one line or two; nothing if they do not fit.
std::vector<std::string> wrapped(std::span<const Word> words, int line_width) {
  if (words.size() == 1 || width_of(words) <= line_width) return {text_of(words)};
  std::vector<std::string> lines;
  int least = std::numeric_limits<int>::max();
  for (size_t at = 1; at < words.size(); ++at) {
    const int upper = width_of(words.first(at)), lower = width_of(words.subspan(at));
    const int cost = std::abs(upper - lower) + break_cost(words, at);
    if (std::max(upper, lower) > line_width || cost >= least) continue;
    least = cost;
    lines = {text_of(words.first(at)), text_of(words.subspan(at))};
  }
  return lines;
}

/// Divides the phrase into few captions of like length, at the breaks that read best.
void add_captions(std::span<const Word> phrase, int line_width, std::vector<Subtitle>& captions) {
  struct Division {
    double cost = std::numeric_limits<double>::infinity();
    size_t next = 0;
  };
  const auto span_of = [](std::span<const Word> words) {
    return TimeSpan{words.front().span.begin, words.back().span.end};
  };
  std::vector<Division> from(phrase.size() + 1);
  from.back().cost = 0;
  for (size_t first = phrase.size(); first-- > 0;) {
    for (size_t end = first + 1; end <= phrase.size(); ++end) {
      const std::span words = phrase.subspan(first, end - first);
      if (words.size() > 1 && (span_of(words).length() > kLongestCaption || wrapped(words, line_width).empty())) break;
      const double empty_share = 1 - width_of(words) / (2.0 * line_width);
      const double cost =
          30 + 60 * empty_share * empty_share + (end < phrase.size() ? break_cost(phrase, end) : 0) + from[end].cost;
      if (cost < from[first].cost) from[first] = {cost, end};
    }
  }
  for (size_t first = 0; first < phrase.size(); first = from[first].next) {
    const std::span words = phrase.subspan(first, from[first].next - first);
    captions.push_back({span_of(words), wrapped(words, line_width)});
  }
}

}  // namespace

std::vector<Subtitle> captions_of(const Edit& edit) {
  std::vector<Subtitle> captions;
  for (const Phrase& phrase : heard_phrases(edit))
    add_captions(phrase, edit.width < edit.height ? kVerticalLineWidth : kLineWidth, captions);
  // Words can be timed at no length, or overlap, and players skip such captions.
  Time shown{};
  for (Subtitle& caption : captions) {
    caption.span.begin = std::max(caption.span.begin, shown);
    shown = caption.span.end = std::max(caption.span.end, caption.span.begin + edit.rate.time_of(1));
  }
  return captions;
}

std::string to_srt_captions(const std::vector<Subtitle>& captions) {
  std::string text;
  for (int number = 0; const Subtitle& caption : captions) {
    text += fmt::format("{}\n{} --> {}\n", ++number, format_timestamp(caption.span.begin, ','),
                        format_timestamp(caption.span.end, ','));
    // SubRip has no escapes. An invisible word joiner keeps players from seeing a tag or a time.
    for (const std::string& line : caption.lines) {
      text += replaced(replaced(replaced(line, "<", "<\u2060"), "{", "{\u2060"), "-->", "--\u2060>") + '\n';
    }
    text += '\n';
  }
  return text;
}

std::string to_vtt_captions(const std::vector<Subtitle>& captions) {
  std::string text = "WEBVTT\n\n";
  for (const Subtitle& caption : captions) {
    text +=
        fmt::format("{} --> {}\n", format_timestamp(caption.span.begin, '.'), format_timestamp(caption.span.end, '.'));
    for (const std::string& line : caption.lines)
      text += replaced(replaced(replaced(line, "&", "&amp;"), "<", "&lt;"), ">", "&gt;") + '\n';
    text += '\n';
  }
  return text;
}

std::string to_chapter_list(const Edit& edit) {
  const std::vector<Chapter> chapters = finished_chapters(edit);
  std::string text;
  bool is_accepted = chapters.size() >= 3;
  for (size_t i = 0; i < chapters.size(); ++i) {
    const TimeSpan span =
        edit.rate.times_of({chapters[i].begin, i + 1 < chapters.size() ? chapters[i + 1].begin : edit.frame_count()});
    is_accepted = is_accepted && span.length() >= kShortestChapter;
    const int64_t seconds = span.begin / 1s;
    text +=
        seconds < 3600 ? fmt::format("{}", seconds / 60) : fmt::format("{}:{:02}", seconds / 3600, seconds / 60 % 60);
    text += fmt::format(":{:02} {}\n", seconds % 60, one_line(chapters[i].title));
  }
  if (!is_accepted) {
    spdlog::warn(
        "YouTube shows chapters only if there are three or more, each of 10 s or more; this edit's are fewer or "
        "shorter");
  }
  return text;
}

}  // namespace sav
