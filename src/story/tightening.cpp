#include "story/tightening.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <utility>

#include "core/whole_frames.h"
#include "narration/words.h"
#include "story/chatter.h"
#include "story/fillers.h"
#include "story/retakes.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Left round what is said. Together they are the usual pause between sentences in edited videos.
constexpr Time kLeadIn = 200ms, kLeadOut = 300ms;

constexpr std::string_view kBeforeStart = "before the start", kAfterEnd = "after the end", kPause = "pause";

/// `spans`, with the gaps under `least` between them filled.
TimeSpans bridged(const TimeSpans& spans, Time least) {
  TimeSpans result;
  for (const TimeSpan span : spans) {
    if (result.empty() || span.begin - result.back().end >= least) result.push_back(span);
    result.back().end = span.end;
  }
  return result;
}

TimeSpans at_least(TimeSpans spans, Time least) {
  std::erase_if(spans, [&](TimeSpan span) { return span.length() < least; });
  return spans;
}

/// When something is done: seen by a camera, or heard, as a saw out of the picture is.
TimeSpans doings(const StoryEvidence& evidence) {
  std::vector<TimeSpan> noises;
  for (const Burst& burst : evidence.bursts) {
    if (!burst.has_voice() && burst.span.length() >= 80ms) noises.push_back(burst.span);
  }
  // A short rest is part of the work.
  const TimeSpans idle = at_least(without(evidence.moving, bridged(evidence.working, 4s)), 1s);
  return union_of(without(evidence.moving, idle), at_least(bridged(noises, 1s), 1500ms));
}

/// The parts of the silence between two phrases that stay. Null stands for the start or the end of the shoot.
TimeSpans kept_of_silence(TimeSpan silence, const SpokenPhrase* before, const SpokenPhrase* after,
                          const TimeSpans& work, Time least_work, Time long_pause) {
  const bool is_first_kept = before != nullptr && before->fault.empty(),
             is_second_kept = after != nullptr && after->fault.empty();
  if (is_first_kept && is_second_kept && silence.length() < long_pause) return {silence};
  const bool is_edge = (before == nullptr && is_second_kept) || (after == nullptr && is_first_kept);
  if (is_edge && silence.length() < long_pause / 2) return {silence};
  // One sample that differs is a flicker.
  const TimeSpans done = intersection_of({silence}, work);
  TimeSpans kept = at_least(bridged(done, 2s), std::max<Time>(least_work, 700ms));
  // The sound that goes needs some room too.
  const Time room = before == nullptr || after == nullptr ? silence.length() : silence.length() / 2;
  if (is_first_kept)
    kept.push_back({silence.begin, silence.begin + std::min(after == nullptr ? 2 * kLeadOut : kLeadOut, room)});
  if (is_second_kept) kept.push_back({silence.end - std::min(kLeadIn, room), silence.end});
  const Time least_removal = std::min<Time>(600ms, long_pause - kLeadIn - kLeadOut);
  kept = bridged(union_of(std::move(kept)), is_first_kept && is_second_kept ? least_removal : Time{});
  const Time margin = std::min<Time>(100ms, room);
  if (before != nullptr && !is_first_kept) kept = without(kept, {{silence.begin, silence.begin + margin}});
  if (after != nullptr && !is_second_kept) kept = without(kept, {{silence.end - margin, silence.end}});
  return kept;
}

/// A fault in phrases that run on into one that stays cannot be cut out cleanly.
void spare_joined(std::vector<SpokenPhrase>& phrases) {
  for (auto first = phrases.begin(), end = first; first != phrases.end(); first = end) {
    end =
        std::find_if(std::next(first), phrases.end(), [](const SpokenPhrase& phrase) { return phrase.follows_quiet; });
    if (std::none_of(first, end, [](const SpokenPhrase& phrase) { return phrase.fault.empty(); })) continue;
    for (auto phrase = first; phrase != end; ++phrase) {
      if (!std::exchange(phrase->fault, {}).empty()) phrase->doubt = kNoPauseToCutIn;
    }
  }
}

/// Where far more is heard than was transcribed, nobody knows what would be lost. A sound that the start of the
/// recording cuts off is no filler either.
void spare_unexplained(std::vector<SpokenPhrase>& phrases, Time start) {
  for (SpokenPhrase& phrase : phrases) {
    const bool is_unexplained = !phrase.words.empty() && phrase.span.length() > 1s + 700ms * std::ssize(phrase.words);
    if (is_unexplained || (phrase.fault == kFiller && phrase.span.begin < start + 50ms)) phrase.fault = {};
  }
}

/// Which sound of a caption is which word is a guess, so its sentence goes whole or not at all.
void spare_estimated(std::vector<SpokenPhrase>& phrases) {
  for (auto first = phrases.begin(), end = first; first != phrases.end(); first = end) {
    end = std::next(first);
    if (first->words.empty() || !first->words.front().is_estimated) continue;
    for (auto next = end; next != phrases.end() && (!next->sentence || next->sentence == first->sentence); ++next) {
      if (next->sentence != nullptr) end = std::next(next);
    }
    if (std::none_of(first, end, std::mem_fn(&SpokenPhrase::is_line))) continue;
    for (auto phrase = first; phrase != end; ++phrase) {
      if (!std::exchange(phrase->fault, {}).empty()) phrase->doubt = "may be an outtake, but its words have no times";
    }
  }
}

/// A short sound with a pitch and no words, such as a cough or a squeak, goes with the silence round it.
void forget_stray_sounds(std::vector<SpokenPhrase>& phrases) {
  std::vector<TimeSpan> near_words;
  for (const SpokenPhrase& phrase : phrases) {
    if (phrase.is_line()) near_words.push_back({phrase.span.begin - 500ms, phrase.span.end + 500ms});
  }
  if (near_words.empty()) return;
  near_words = union_of(std::move(near_words));
  std::erase_if(phrases, [&](const SpokenPhrase& phrase) {
    return phrase.words.empty() && phrase.fault.empty() && phrase.span.length() < 250ms &&
           intersection_of({phrase.span}, near_words).empty();
  });
}

/// The first and the last line that stay. Without any, the whole shoot counts as its body.
TimeSpan body_of(const std::vector<SpokenPhrase>& phrases, TimeSpan whole) {
  constexpr auto kIsLine = &SpokenPhrase::is_line;
  const auto first = std::ranges::find_if(phrases, kIsLine);
  return first == phrases.end()
             ? whole
             : TimeSpan{first->span.begin, std::ranges::find_if(phrases.rbegin(), phrases.rend(), kIsLine)->span.end};
}

FrameSet unwanted_frames(const std::vector<SpokenPhrase>& phrases, const StoryEvidence& evidence, const TimeSpans& work,
                         FrameRate rate, Time long_pause) {
  const TimeSpan body = body_of(phrases, evidence.span);
  std::vector<FrameSpan> kept;
  for (size_t i = 0; i <= phrases.size(); ++i) {
    const SpokenPhrase *before = i > 0 ? &phrases[i - 1] : nullptr, *after = i < phrases.size() ? &phrases[i] : nullptr;
    if (after != nullptr && after->fault.empty())
      kept.push_back({frames_at_most(after->span.begin, rate), frames_at_least(after->span.end, rate)});
    const TimeSpan silence{before != nullptr ? before->span.end : evidence.span.begin,
                           after != nullptr ? after->span.begin : evidence.span.end};
    if (silence.empty()) continue;
    // People move while they get ready, and while they collect themselves after a slip.
    const auto is_slip = [](const SpokenPhrase* phrase) {
      return phrase != nullptr && !phrase->fault.empty() && phrase->fault != kFiller;
    };
    const bool is_by_outtake = is_slip(before) || is_slip(after);
    const Time least_work = silence.overlap(body).empty() ? 6s : is_by_outtake ? 3s : 0s;
    for (const TimeSpan span : kept_of_silence(silence, before, after, work, least_work, long_pause))
      kept.push_back(rate.nearest_frames(span));
  }
  return without({rate.nearest_frames(evidence.span)}, union_of(std::move(kept)));
}

/// A range for each run of phrases that have the same `label`.
std::vector<NotedRange> runs_of(const std::vector<SpokenPhrase>& phrases, std::string_view SpokenPhrase::* label,
                                FrameRate rate) {
  std::vector<NotedRange> runs;
  for (size_t i = 0; i < phrases.size(); ++i) {
    const SpokenPhrase& phrase = phrases[i];
    if ((phrase.*label).empty()) continue;
    const FrameSpan frames{frames_at_most(phrase.span.begin, rate), frames_at_least(phrase.span.end, rate)};
    if (i == 0 || phrases[i - 1].*label != phrase.*label || phrase.span.begin - phrases[i - 1].span.end > 3s)
      runs.push_back({frames, std::string(phrase.*label)});
    runs.back().shoot.end = frames.end;
    for (const Word& word : phrase.words) append_word(runs.back().text, word.text);
  }
  return runs;
}

/// Shares the unwanted frames among the outtakes, each with its own pauses, so that one can be restored alone.
std::vector<NotedRange> place_outtakes(const std::vector<NotedRange>& said, const FrameSet& unwanted, FrameRate rate) {
  const int64_t own_pause = rate.nearest_frame(1500ms), breath = rate.nearest_frame(kLeadOut);
  std::vector<NotedRange> outtakes;
  for (size_t i = 0; i < said.size(); ++i) {
    const FrameSpan words = said[i].shoot;
    const FrameSpan share{i > 0 ? (said[i - 1].shoot.end + words.begin) / 2 : words.begin - 2 * own_pause,
                          i + 1 < said.size() ? (words.end + said[i + 1].shoot.begin) / 2 : words.end + 2 * own_pause};
    for (FrameSpan part : intersection_of({share}, unwanted)) {
      if (part.overlap(words).empty()) continue;
      if (words.begin - part.begin > own_pause) part.begin = words.begin - breath;
      if (part.end - words.end > own_pause) part.end = words.end + breath;
      outtakes.push_back({part, said[i].reason, said[i].text});
    }
  }
  return outtakes;
}

}  // namespace

Tightening tighten(const StoryEvidence& evidence, FrameRate rate, Time long_pause) {
  std::vector<SpokenPhrase> phrases = phrases_of(evidence);
  find_fillers(phrases);
  const TimeSpans work = doings(evidence);
  find_chatter(phrases, work);
  find_retakes(phrases, work);
  spare_unexplained(phrases, evidence.span.begin);
  spare_estimated(phrases);
  spare_joined(phrases);
  forget_stray_sounds(phrases);

  const FrameSet unwanted = unwanted_frames(phrases, evidence, work, rate, long_pause);
  Tightening found{.outtakes = place_outtakes(runs_of(phrases, &SpokenPhrase::fault, rate), unwanted, rate),
                   .doubts = ranges_outside(runs_of(phrases, &SpokenPhrase::doubt, rate), unwanted)};
  const FrameSpan body = rate.nearest_frames(body_of(phrases, evidence.span));
  for (const FrameSpan part : without(unwanted, frames_of(found.outtakes))) {
    const std::string_view reason = part.end <= body.begin ? kBeforeStart : part.begin >= body.end ? kAfterEnd : kPause;
    found.dead_time.push_back({part, std::string(reason)});
  }
  return found;
}

bool is_outtake_reason(std::string_view reason) {
  return std::ranges::count(std::array{kChatter, kFiller, kFalseStart, kEarlierTake}, reason) > 0;
}

bool is_tightening_reason(std::string_view reason) {
  return is_outtake_reason(reason) || std::ranges::count(std::array{kBeforeStart, kAfterEnd, kPause}, reason) > 0;
}

FrameSet long_silences(const StoryEvidence& evidence, const FrameSet& kept, FrameRate rate, double speed) {
  constexpr Time kLeastSilence = 5s, kMargin = 500ms;
  std::vector<FrameSpan> spoken;
  for (const SpokenPhrase& phrase : phrases_of(evidence)) {
    // Without a transcript, anything with a pitch may be speech.
    if (phrase.words.empty() && (!evidence.sentences.empty() || 10 * phrase.voiced < phrase.span.length())) continue;
    spoken.push_back(rate.nearest_frames({phrase.span.begin - kMargin, phrase.span.end + kMargin}));
  }
  // Some timelines can only begin a fast clip at a multiple of its speed.
  const int64_t step = speed == std::floor(speed) ? std::llround(speed) : 1;
  FrameSet fast;
  for (FrameSpan part : without(kept, union_of(std::move(spoken)))) {
    if (rate.times_of(part).length() < std::max<Time>(kLeastSilence, from_seconds(speed / 2))) continue;
    const FrameSpan stretch = span_at(kept, part.begin).value();
    if (part.begin > stretch.begin && part.begin > 0) part.begin += (step - part.begin % step) % step;
    if (part.end < stretch.end) part.end -= part.length() % step;
    if (!part.empty()) fast.push_back(part);
  }
  return fast;
}

}  // namespace sav
