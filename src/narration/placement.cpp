#include "narration/placement.h"

#include <algorithm>
#include <cmath>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "narration/cleanup.h"
#include "narration/formats.h"
#include "narration/srt_writer.h"
#include "narration/voice.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Where a player starts a file, on the file's clock.
Time player_zero(const MediaInfo& media) {
  return media.sound_span ? std::min(media.sound_span->begin, Time{}) : Time{};
}

template <class Convert>
void retime(Narration& narration, const Convert& convert) {
  const auto move = [&](TimeSpan& span) { span = {convert(span.begin), convert(span.end)}; };
  for (Utterance& utterance : narration) {
    move(utterance.span);
    for (Word& word : utterance.words) move(word.span);
  }
}

/// How likely an alignment is before the sound is consulted. A kUnlikely one is used only if the speech confirms it.
enum class Prior { kStated, kUsual, kUnusual, kUnlikely };

/// One way to place a narration: `origin` is the narration's time at `zero` on the clock of `clip`'s file.
struct Alignment {
  const Clip* clip = nullptr;
  Time origin{}, zero{};
  Prior prior = Prior::kUsual;
  int64_t cues_inside = 0;
  double agreement = 0;

  [[nodiscard]] Time to_shoot(Time time) const { return clip->to_shoot(time - origin + zero); }
  [[nodiscard]] std::string describe() const {
    const fs::path& file = clip->media.path;
    return fmt::format("{} at the start of {}", format_time(origin),
                       file.empty() ? "the shoot" : file.filename().string());
  }
};

/// A timecode's hours, minutes and seconds as a time. Drop-frame timecode keeps up with real time.
Time label_of(const StartTimecode& timecode, FrameRate rate) {
  if (timecode.drop_frame) return rate.time_of(timecode.frame);
  return FrameRate{static_cast<int>(std::max(1.0, std::round(rate.fps()))), 1}.time_of(timecode.frame);
}

std::optional<Time> start_label(const MediaInfo& media) {
  if (media.video && media.video->timecode) return label_of(*media.video->timecode, media.video->rate);
  if (media.video || !media.audio || !media.audio->start_sample || media.audio->sample_rate <= 0) return std::nullopt;
  return from_seconds(static_cast<double>(*media.audio->start_sample) / media.audio->sample_rate);
}

/// What the times of a narration may count from, as its format and its first utterance allow.
struct OriginClues {
  Time first_utterance{};
  std::optional<double> timecode_second;
  bool may_be_time_of_day = false;
  std::vector<const Clip*> clocks;  ///< The usual one first.
};

/// With its folder, since two cameras of one make name their files alike.
std::string clock_name(const Clip& clip) {
  return clip.media.path.parent_path().filename() / clip.media.path.filename();
}

std::vector<const Clip*> possible_clocks(const fs::path& path, const std::string& named,
                                         const NarratedFootage& footage) {
  std::vector<const Clip*> clocks{&footage.clock};
  for (const Clip& clip : footage.clips) clocks.push_back(&clip);
  if (named.empty()) return footage.clock_is_certain ? std::vector{clocks.front()} : clocks;
  auto clock = std::ranges::find(clocks, named, [](const Clip* clip) { return clock_name(*clip); });
  if (clock == clocks.end()) {
    clock = std::ranges::find(clocks, fs::path(named).filename(),
                              [](const Clip* clip) { return clip->media.path.filename(); });
  }
  if (clock == clocks.end()) {
    fail_in(path, "its times follow {:.200}, which is not in this shoot; add that file, or correct the first cue",
            named);
  }
  return {*clock};
}

std::vector<Alignment> possible_alignments(const OriginClues& clues, const NarratedFootage& footage) {
  constexpr Time kSlack = 100ms;  // Drop-frame labels are up to two frames off the clock.
  // Subtitles may well begin this late, so a smaller timecode that lies before their first utterance may be a
  // coincidence.
  constexpr Time kLateStart = 10min;
  const Clip& usual = *clues.clocks.front();
  std::vector<Alignment> alignments{{&usual, {}, player_zero(usual.media)}};
  const auto add = [&](const Clip& clip, Time label, Time zero, Prior prior) {
    const Time origin = from_seconds(to_seconds(label) * clues.timecode_second.value_or(1));
    if (origin > clues.first_utterance + kSlack) return;
    const bool may_be_coincidence = !clues.timecode_second && origin > Time{} && origin < kLateStart;
    alignments.push_back({&clip, origin, zero, may_be_coincidence ? std::max(prior, Prior::kUnusual) : prior});
  };
  if (footage.timeline_start) {
    add(usual, label_of(*footage.timeline_start, footage.rate), player_zero(usual.media), Prior::kStated);
  }
  // Editors start a timeline on the hour. A meeting's first words at 14:03 say nothing of when its recording began.
  const Time hour = std::chrono::floor<std::chrono::hours>(clues.first_utterance + kSlack);
  const bool from_hour = hour == 1h || (hour > 1h && !clues.may_be_time_of_day);
  const Prior of_hour = hour == 1h ? Prior::kUsual : Prior::kUnusual;
  for (const Clip* const clock : clues.clocks) {
    const Clip& clip = *clock;
    const bool is_usual = &clip == &usual;
    const std::optional<Time> label = start_label(clip.media);
    if (label && *label > Time{} && clues.first_utterance < *label + clip.media.duration) {
      add(clip, *label, {}, is_usual ? Prior::kUsual : Prior::kUnusual);
    }
    if (from_hour) add(clip, hour, player_zero(clip.media), is_usual ? of_hour : Prior::kUnlikely);
    if (!is_usual) add(clip, {}, player_zero(clip.media), Prior::kUnlikely);
  }
  // At 23.976 fps a timeline's first hour of timecode lasts 3.6 s longer, and an export may count those.
  if (from_hour && !clues.timecode_second && footage.rate.den == 1001) {
    add(usual, hour * 1001 / 1000, player_zero(usual.media), Prior::kUnlikely);
  }
  return alignments;
}

std::vector<TimeSpan> spans_on_shoot(const Narration& narration, const Alignment& alignment) {
  std::vector<TimeSpan> spans;
  for (const Utterance& utterance : narration)
    spans.push_back({alignment.to_shoot(utterance.span.begin), alignment.to_shoot(utterance.span.end)});
  return spans;
}

/// Keeps the alignments that put about as many utterances inside the footage as the best does, the likeliest first and
/// without duplicates.
void keep_fitting(std::vector<Alignment>& alignments, const Narration& narration, TimeSpan footage) {
  constexpr Time kSamePlace = 500ms;
  int64_t most = 1;
  for (Alignment& alignment : alignments) {
    alignment.cues_inside = std::ranges::count_if(spans_on_shoot(narration, alignment),
                                                  [&](const TimeSpan& span) { return !span.overlap(footage).empty(); });
    if (alignment.prior != Prior::kUnlikely) most = std::max(most, alignment.cues_inside);
  }
  std::ranges::stable_sort(alignments, {}, &Alignment::prior);
  const Time first = narration.front().span.begin;
  std::vector<Alignment> kept;
  for (const Alignment& alignment : alignments) {
    const auto is_same = [&](const Alignment& other) {
      return abs(other.to_shoot(first) - alignment.to_shoot(first)) < kSamePlace;
    };
    if (5 * alignment.cues_inside >= 4 * most && std::ranges::none_of(kept, is_same)) kept.push_back(alignment);
  }
  alignments = std::move(kept);
}

[[noreturn]] void refuse_as_outside(const fs::path& path, const Narration& narration, const OriginClues& clues,
                                    TimeSpan footage) {
  fail_in(path,
          "its times run from {} to {}, but the footage lasts {}; {}, pass the time at which the footage starts as "
          "`start_timecode` HH:MM:SS:FF",
          format_time(narration.front().span.begin), format_time(narration.back().span.end),
          format_time(footage.length()),
          clues.may_be_time_of_day ? "if they are times of day, as in Zoom's saved captions"
                                   : "check that it belongs to this shoot and, if it does not count from zero");
}

template <class FindSpeech>
Alignment choose_alignment(const fs::path& path, const Narration& narration, const OriginClues& clues,
                           const NarratedFootage& footage, const FindSpeech& speech) {
  constexpr double kClearLead = 0.1, kConvincing = 0.7;
  std::vector<Alignment> alignments = possible_alignments(clues, footage);
  keep_fitting(alignments, narration, footage.span);
  if (alignments.empty()) refuse_as_outside(path, narration, clues, footage.span);
  const Prior likeliest = alignments.front().prior;
  if (alignments.size() == 1 && likeliest != Prior::kUnlikely) return alignments.front();

  for (Alignment& alignment : alignments)
    alignment.agreement = speech_agreement(spans_on_shoot(narration, alignment), speech());
  std::ranges::stable_sort(alignments, std::greater(), &Alignment::agreement);
  const Alignment best = alignments.front();
  std::erase_if(alignments, [&](const Alignment& alignment) {
    return alignment.prior != likeliest || likeliest == Prior::kUnlikely;
  });
  if (best.agreement >= kConvincing && (alignments.empty() || best.agreement > alignments[0].agreement + kClearLead))
    return best;
  if (alignments.empty()) refuse_as_outside(path, narration, clues, footage.span);
  if (alignments.size() > 1 && alignments[0].agreement < alignments[1].agreement + kClearLead) {
    fail_in(path, "its times may count from {} or from {}; pass the right one as `start_timecode` HH:MM:SS:FF",
            alignments[0].describe(), alignments[1].describe());
  }
  return alignments.front();
}

}  // namespace

Narration read_narration(const fs::path& path, const NarratedFootage& footage) {
  RawNarration raw = read_raw_narration(path, footage.rate);
  OriginClues clues{.timecode_second = raw.timecode_second,
                    .may_be_time_of_day = raw.may_be_time_of_day,
                    .clocks = possible_clocks(path, raw.clock, footage)};
  CleanNarration clean = clean_up(std::move(raw));
  if (!clean.repairs.empty()) spdlog::warn("{}: {}", path.string(), clean.repairs);
  Narration narration = std::move(clean.narration);
  if (narration.empty()) return narration;
  clues.first_utterance = narration.front().span.begin;

  std::optional<std::vector<TimeSpan>> found;
  const auto speech = [&]() -> const std::vector<TimeSpan>& {
    if (!found) found = footage.speech ? footage.speech() : std::vector<TimeSpan>();
    return *found;
  };
  const Alignment alignment = choose_alignment(path, narration, clues, footage, speech);
  if (alignment.origin > Time{} || alignment.clip != &footage.clock) {
    spdlog::info("The times of {} count from {}", path.filename().string(), alignment.describe());
  }
  retime(narration, [&](Time time) { return alignment.to_shoot(time); });

  const std::vector<bool> repeats = find_repeats(narration);
  if (!footage.speech || std::ranges::count(repeats, true) == 0) return narration;
  if (const Narration dropped = drop_hallucinations(narration, repeats, speech()); !dropped.empty()) {
    spdlog::info("Dropped {} of {} that repeat a phrase where nobody speaks, the first at {}",
                 counted(std::ssize(dropped), "cue"), path.filename().string(),
                 format_time(dropped.front().span.begin));
  }
  return narration;
}

std::string to_placed_srt(Narration narration, const Clip& clock, const std::vector<Clip>& clips) {
  const auto start_of = [](const Clip& clip) { return clip.to_shoot(player_zero(clip.media)); };
  const bool is_early = !narration.empty() && !clips.empty() && narration.front().span.begin < start_of(clock) - 1ms;
  const Clip& followed = is_early ? *std::ranges::min_element(clips, {}, start_of) : clock;
  retime(narration, [&](Time time) { return followed.to_file(time) - player_zero(followed.media); });
  return to_srt(narration, is_early ? clock_name(followed) : "");
}

}  // namespace sav
