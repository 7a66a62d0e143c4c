#include "story/chapters.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <utility>

#include "narration/words.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

constexpr std::string_view kLeadIns =
    " okay ok alright all right so and but now then next first finally um uh well i im ill we were well you youre "
    "youll "
    "lets let me us am are is its going gonna to want wanna need have gotta will just can what do go ahead ";
constexpr std::string_view kLooseEnds =
    " a an the and or but so to of in on at with for from into my your this that until like about is are as ";

/// The sentence's first clause that says something, without its lead-in.
std::string title_of(std::span<const Word> words) {
  constexpr size_t kLeastWords = 3, kMostWords = 8;
  const auto is_in = [](const Word& word, std::string_view list) {
    return is_in_list(normalized_word(word.text), list);
  };
  while (words.size() > kLeastWords && is_in(words.front(), kLeadIns)) words = words.subspan(1);
  size_t count = std::min(kLeastWords, words.size());
  while (count < words.size() && !ends_clause(words[count - 1].text) &&
         !is_in(words[count], " because until which so but "))
    ++count;
  if (count > kMostWords) {
    // It ends before a phrase, and not within one.
    count = kMostWords;
    while (count > kLeastWords && !is_in(words[count], " and or to of in on at with for from into that like about as "))
      --count;
    if (count == kLeastWords) count = kMostWords;
  }
  while (count > 1 && count < words.size() && is_in(words[count - 1], kLooseEnds)) --count;

  std::string title;
  for (const Word& word : words.first(count)) append_word(title, word.text);
  title.erase(title.find_last_not_of(",.;:!-") + 1);
  if (!title.empty() && title.front() >= 'a' && title.front() <= 'z') title.front() += 'A' - 'a';
  return title;
}

struct Opening {
  int64_t finished = 0;
  Chapter chapter;
  double merit = 0;
};

/// Each sentence that the edit keeps, in the order of the shoot.
std::vector<Opening> openings_of(const Edit& edit, const std::vector<RatedSentence>& sentences) {
  std::vector<Opening> openings;
  Time last_end{};
  for (const RatedSentence& sentence : sentences) {
    const std::vector<Word>& words = sentence.said.words;
    const FrameSpan frames = edit.rate.nearest_frames(sentence.said.span);
    const auto shot =
        std::ranges::find_if(edit.shots, [&](const Shot& each) { return each.shoot.contains(frames.begin); });
    if (shot == edit.shots.end()) continue;
    const double pause =
        std::min(to_seconds(sentence.said.span.begin - std::exchange(last_end, sentence.said.span.end)), 5.0);
    const bool turns = is_in_list(normalized_word(words.front().text), " now next first then finally once okay so ");
    const bool is_whole = words.size() >= 4 && (turns || !begins_in_lower_case(words.front().text));
    openings.push_back({finished_frames(*shot, frames).begin,
                        {frames.begin, title_of(words)},
                        sentence.key_step + 0.3 * sentence.step + 0.06 * pause + (turns ? 0.15 : 0) +
                            (is_whole ? 0.5 : 0) - sentence.chatter});
  }
  return openings;
}

}  // namespace

std::vector<Chapter> find_chapters(const Edit& edit, const std::vector<RatedSentence>& sentences) {
  std::vector<Opening> openings = openings_of(edit, sentences);
  if (openings.empty()) return {};
  // Three in a minute and a half, eight in ten minutes and twenty in an hour.
  const int64_t wanted = std::clamp<int64_t>(std::llround(std::sqrt(edit.frame_count() / edit.rate.fps()) / 3), 3, 20);
  const int64_t least = std::max(edit.rate.nearest_frame(kShortestChapter) + 1, edit.frame_count() / (2 * wanted));

  const Chapter first{shown_frames(edit.shots).front().begin,
                      sentences.front().is_understood ? "Introduction" : openings.front().chapter.title};
  std::map<int64_t, Chapter> chosen{{0, first}};  // By frame of the finished video.
  std::ranges::stable_sort(openings, std::greater(), &Opening::merit);
  for (const Opening& opening : openings) {
    if (std::ssize(chosen) == wanted) break;
    const auto next = chosen.upper_bound(opening.finished);
    const int64_t end = next == chosen.end() ? edit.frame_count() : next->first;
    const int64_t begin = std::prev(next)->first;
    // An introduction may be short.
    const int64_t least_before = begin == 0 ? edit.rate.nearest_frame(kShortestChapter) + 1 : least;
    if (opening.finished - begin >= least_before && end - opening.finished >= least)
      chosen[opening.finished] = opening.chapter;
  }
  std::vector<Chapter> chapters;
  chapters.reserve(chosen.size());
  for (const auto& [frame, chapter] : chosen) chapters.push_back(chapter);
  std::ranges::stable_sort(chapters, {}, &Chapter::begin);
  return chapters;
}

}  // namespace sav
