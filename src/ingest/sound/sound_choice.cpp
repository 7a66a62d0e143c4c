#include "ingest/sound/sound_choice.h"

#include <cmath>
#include <map>
#include <tuple>

#include "core/quantile.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

// Levels here are relative: decibels from the track's own TrackLevels::loud.
constexpr int kVoiceDb = -12;    ///< Above this, a track holds a voice of its own, not another's bleed.
constexpr int kMissedByDb = 12;  ///< A voice that is this much fainter in the mix is missing from it.
constexpr int kVoiceContrastDb = 10;
constexpr double kMaxGainDb = 30;
constexpr Time kLeastFill = 60ms;
constexpr Time kLeastDropout = 200ms;
/// A shorter silence, if the other tracks are quiet too, is a noise gate. Filling it would make the room tone pump.
constexpr Time kLongestGate = 5s;
constexpr Time kLeastVoice = 750ms;  ///< Of loud hops: a few words.
constexpr Time kVoiceMargin = 500ms;
/// Sound is not resampled, so a track on another clock is put back in step, in a pause, when it is this far out.
constexpr Time kMaxSlip = 10ms;

/// What happens during one kLevelHop, on one track or in the mix.
struct HopState {
  int8_t level = TrackLevels::kSilent;
  bool rolls = false, live = false, active = false, speech = false;

  [[nodiscard]] bool is_voice() const { return speech && level > kVoiceDb; }
};

/// A ranked track on the shoot's clock.
struct PlacedTrack {
  const RankedTrack* ranked;
  std::vector<Clip> clips;
  TimeSpans rolling, heard;
  double gain_db = 0;
};

class SoundChooser {
 public:
  explicit SoundChooser(const std::vector<RankedTrack>& ranking) {
    TimeSpan all{Time::max(), Time::min()};
    for (const RankedTrack& ranked : ranking) {
      const Recording& recording = *ranked.owner.recording;
      PlacedTrack track{
          &ranked, place_clips(recording.sound_of(ranked.levels->input, ranked.levels->track), *recording.alignment)};
      for (const Clip& clip : track.clips) track.rolling.push_back(clip.span());
      track.rolling = union_of(track.rolling);
      if (track.rolling.empty()) continue;
      all = {std::min(all.begin, track.rolling.front().begin), std::max(all.end, track.rolling.back().end)};
      tracks_.push_back(std::move(track));
    }
    if (tracks_.empty()) return;
    origin_ = all.begin;
    mix_.resize(all.length() / kLevelHop + 1);
    own_.resize(mix_.size());
    microphone_rolls_.resize(mix_.size());
    for (PlacedTrack& track : tracks_) consider(track);
  }

  [[nodiscard]] std::vector<Clip> clips() const {
    std::vector<Clip> clips;
    for (const PlacedTrack& track : tracks_) {
      for (const Clip& clip : track.clips) {
        for (const TimeSpan span : track.heard) {
          if (const TimeSpan part = span.overlap(clip.span()); part.length() > 1ms)
            append(clips, clip, part, track.gain_db);
        }
      }
    }
    std::ranges::stable_sort(clips, {}, [](const Clip& clip) { return clip.span().begin; });
    return clips;
  }

 private:
  /// One track of one device, through all of its recordings.
  using Source = std::tuple<const Device*, int, SoundTrack>;
  struct Setting {
    double gain_db = 0;
    bool is_mixed = false;
  };

  [[nodiscard]] int64_t hop_at(Time time) const {
    return std::clamp<int64_t>((time - origin_) / kLevelHop, 0, std::ssize(mix_) - 1);
  }
  [[nodiscard]] TimeSpan times_of(FrameSpan hops) const {
    return {origin_ + hops.begin * kLevelHop, origin_ + hops.end * kLevelHop};
  }

  /// The longest runs of the present track's hops for which `holds` is true.
  template <class Predicate>
  [[nodiscard]] std::vector<FrameSpan> runs_of(const Predicate& holds) const {
    std::vector<FrameSpan> runs;
    for (int64_t hop = range_.begin; hop < range_.end; ++hop) {
      if (!own_[hop].rolls || !holds(hop)) continue;
      if (runs.empty() || runs.back().end != hop) runs.push_back({hop, hop});
      ++runs.back().end;
    }
    return runs;
  }

  template <class Predicate>
  [[nodiscard]] static Time time_in(FrameSpan hops, const Predicate& holds) {
    Time time{};
    for (int64_t hop = hops.begin; hop < hops.end; ++hop) time += holds(hop) ? kLevelHop : Time{};
    return time;
  }

  void load(const PlacedTrack& track) {
    const TrackLevels& levels = *track.ranked->levels;
    const Alignment& alignment = *track.ranked->owner.recording->alignment;
    range_ = {hop_at(track.rolling.front().begin), hop_at(track.rolling.back().end) + 1};
    std::fill(own_.begin() + range_.begin, own_.begin() + range_.end, HopState{});
    for (int64_t i = 0; i < std::ssize(levels.levels); ++i) {
      const int64_t at = hop_at(alignment.at(levels.begin + i * kLevelHop + kLevelHop / 2));
      const HopState hop{static_cast<int8_t>(std::clamp(levels.levels[i] - levels.loud, TrackLevels::kSilent, 127)),
                         true, levels.is_live(levels.levels[i]), levels.active[i], levels.spoken_in[i]};
      // The next one too, which a slow clock would otherwise skip now and then.
      for (const int64_t index : {at, at + 1}) {
        if (range_.contains(index)) own_[index] = hop;
      }
    }
  }

  [[nodiscard]] bool is_missed(int64_t hop) const {
    const FrameSpan near = FrameSpan{hop - 2, hop + 3}.overlap({0, std::ssize(mix_)});
    return own_[hop].is_voice() && mix_[hop].rolls &&
           time_in(near, [&](int64_t i) { return mix_[i].level > own_[hop].level - kMissedByDb; }) == Time{};
  }

  /// Whether the track is quiet for much of the time in which the mix has a voice, as music and room sound are not.
  [[nodiscard]] bool takes_turns() const {
    const auto mix_speaks = [&](int64_t hop) { return own_[hop].rolls && mix_[hop].is_voice(); };
    const auto alone = [&](int64_t hop) {
      return mix_speaks(hop) && own_[hop].level < mix_[hop].level - kMissedByDb / 2;
    };
    return 2 * time_in(range_, alone) >= time_in(range_, mix_speaks);
  }

  /// Whether it grows louder and quieter with the mix, as another microphone in the room does and a screen's sound does
  /// not.
  [[nodiscard]] bool follows_mix() const {
    double count = 0, own = 0, mix = 0, own_squares = 0, mix_squares = 0, products = 0;
    for (int64_t hop = range_.begin; hop < range_.end; ++hop) {
      if (!own_[hop].live || !mix_[hop].live) continue;
      const double a = own_[hop].level, b = mix_[hop].level;
      count += 1, own += a, mix += b, own_squares += a * a, mix_squares += b * b, products += a * b;
    }
    return count * products - own * mix >=
           0.25 * std::sqrt((count * own_squares - own * own) * (count * mix_squares - mix * mix));
  }

  [[nodiscard]] std::vector<TimeSpan> dropouts() const {
    std::vector<TimeSpan> spans;
    for (const FrameSpan run : runs_of([&](int64_t hop) { return mix_[hop].rolls && !mix_[hop].live; })) {
      const Time length = times_of(run).length();
      if (length < kLeastDropout || 2 * time_in(run, [&](int64_t hop) { return own_[hop].live; }) < length) continue;
      // The first hops may hold the echo of what was last said.
      const Time active =
          time_in({run.begin + 2, run.end - 1}, [&](int64_t hop) { return own_[hop].active && own_[hop].level > -25; });
      // The hops at either end hold the moment at which the sound went and came back.
      if (length > kLongestGate || active >= kLevelHop) spans.push_back(times_of({run.begin - 1, run.end + 1}));
    }
    return spans;
  }

  /// A microphone gives way to a camera only while nothing at all happens on it, as when its battery is flat.
  [[nodiscard]] std::vector<TimeSpan> missed_voices(const RankedTrack& ranked) const {
    const auto missed = [&](int64_t hop) { return is_missed(hop); };
    const auto may_give_way = [&](int64_t hop) {
      const bool yields = ranked.is_microphone || !microphone_rolls_[hop];
      return mix_[hop].rolls && (!mix_[hop].active || (yields && mix_[hop].level <= kVoiceDb));
    };
    std::vector<TimeSpan> spans;
    for (const FrameSpan run : runs_of(may_give_way)) {
      const bool is_flat = time_in(run, [&](int64_t hop) { return mix_[hop].active; }) == Time{};
      if (is_flat &&
          time_in(run, [&](int64_t hop) { return own_[hop].is_voice() && own_[hop].active; }) >= kLeastVoice) {
        spans.push_back(times_of(run));
      } else if (time_in(run, missed) >= kLeastVoice) {
        FrameSpan voice = run;
        while (!missed(voice.begin)) ++voice.begin;
        while (!missed(voice.end - 1)) --voice.end;
        spans.push_back(
            times_of(run).overlap({times_of(voice).begin - kVoiceMargin, times_of(voice).end + kVoiceMargin}));
      }
    }
    return spans;
  }

  /// Matches levels by sound that both tracks hear, or else by the levels of their voices.
  [[nodiscard]] double matching_gain(const RankedTrack& ranked, bool shares_sound) const {
    const RankedTrack& lead = *tracks_.front().ranked;
    std::vector<double> differences;
    for (int64_t hop = range_.begin; shares_sound && hop < range_.end; ++hop) {
      if (mix_[hop].level > kVoiceDb && own_[hop].level > 2 * kVoiceDb)
        differences.push_back(mix_[hop].level - own_[hop].level);
    }
    const int to_lead = lead.levels->loud - ranked.levels->loud;
    const bool both_speak = !lead.levels->speech.empty() && !ranked.levels->speech.empty();
    const bool overlaps = time_in(range_, [&](int64_t hop) { return mix_[hop].rolls; }) > 1s;
    if (ranked.owner.device == lead.owner.device && !overlaps) return 0;
    double gain = both_speak ? to_lead : std::min(to_lead, 0);
    if (differences.size() >= 10 && !ranked.levels->is_steady()) gain = to_lead + quantile(differences, 0.5);
    return std::abs(gain) <= 1 ? 0 : std::clamp(gain, -kMaxGainDb, kMaxGainDb);
  }

  void consider(PlacedTrack& track) {
    const RankedTrack& ranked = *track.ranked;
    const TrackLevels& levels = *ranked.levels;
    load(track);
    const bool joins_own_device = std::ranges::any_of(tracks_, [&](const PlacedTrack& other) {
      return other.ranked->owner.recording == ranked.owner.recording && !other.heard.empty();
    });
    const bool is_voice = levels.contrast >= kVoiceContrastDb, alternates = takes_turns();
    const bool has_own_voice =
        is_voice && alternates && time_in(range_, [&](int64_t hop) { return is_missed(hop); }) >= kLeastVoice;
    const Source source{ranked.owner.device, levels.input, levels.track};
    const auto known = settings_.find(source);
    const bool is_mixed = ranked.is_requested || (known != settings_.end() && known->second.is_mixed) ||
                          (has_own_voice && (ranked.is_microphone || joins_own_device));

    std::vector<TimeSpan> wanted = is_mixed ? track.rolling : without(track.rolling, covered_);
    if (!is_mixed && (!joins_own_device || alternates || follows_mix())) {
      std::ranges::copy(dropouts(), std::back_inserter(wanted));
      if (!levels.is_steady()) std::ranges::copy(missed_voices(ranked), std::back_inserter(wanted));
    }
    wanted = union_of(wanted);
    track.heard = without(wanted, without(wanted, track.rolling));
    if (!is_mixed && &track != tracks_.data())
      std::erase_if(track.heard, [](TimeSpan span) { return span.length() < kLeastFill; });
    if (track.heard.empty()) return;

    // A device's level is the same in all its recordings.
    const bool keeps_level = &track == tracks_.data() ||
                             (ranked.is_requested && ranked.owner.device == tracks_.front().ranked->owner.device);
    track.gain_db = known != settings_.end() ? known->second.gain_db
                    : keeps_level            ? 0
                                             : matching_gain(ranked, !has_own_voice);
    settings_[source] = {track.gain_db, is_mixed};
    play(track, is_mixed);
  }

  void play(const PlacedTrack& track, bool is_mixed) {
    for (PlacedTrack* earlier = tracks_.data(); !is_mixed && earlier != &track; ++earlier) {
      earlier->heard = without(earlier->heard, track.heard);
    }
    covered_.insert(covered_.end(), track.heard.begin(), track.heard.end());
    covered_ = union_of(covered_);
    // In the mix, levels count from the lead's voice. One that was not brought to that level keeps its own.
    const RankedTrack& ranked = *track.ranked;
    const int shift = ranked.levels->loud + static_cast<int>(track.gain_db) - tracks_.front().ranked->levels->loud;
    for (const TimeSpan span : track.heard) {
      for (int64_t hop = hop_at(span.begin); hop <= hop_at(span.end - Time(1)); ++hop) {
        HopState own = own_[hop];
        own.level = static_cast<int8_t>(std::clamp(own.level + shift, TrackLevels::kSilent, 127));
        const HopState before = is_mixed ? mix_[hop] : HopState{};
        mix_[hop] = {std::max(before.level, own.level), true, before.live || own.live, before.active || own.active,
                     before.speech || own.speech};
        microphone_rolls_[hop] = ranked.is_microphone;
      }
    }
  }

  void append(std::vector<Clip>& clips, const Clip& clip, TimeSpan span, double gain_db) const {
    const double in_step_s = to_seconds(kMaxSlip) / std::max(std::abs(clip.clock_rate - 1), 1e-9);
    while (!span.empty()) {
      Time end = span.end;
      if (to_seconds(span.length()) > in_step_s) {
        const Time in_step = from_seconds(in_step_s);
        const auto first = mix_.begin() + hop_at(span.begin + in_step / 2),
                   last = mix_.begin() + hop_at(span.begin + in_step);
        const int64_t quietest = std::ranges::min_element(first, last, {}, &HopState::level) - mix_.begin();
        end = origin_ + quietest * kLevelHop + kLevelHop / 2;
      }
      clips.push_back(with_span(clip, {span.begin, end}));
      clips.back().gain_db = gain_db;
      span.begin = end;
    }
  }

  std::vector<PlacedTrack> tracks_;  ///< The best first.
  Time origin_{};                    ///< When hop 0 begins.
  std::vector<HopState> mix_, own_;  ///< What is heard so far, and the track that is being considered.
  FrameSpan range_;                  ///< The hops of that track.
  std::vector<bool> microphone_rolls_;
  TimeSpans covered_;
  std::map<Source, Setting> settings_;
};

}  // namespace

std::vector<Clip> choose_sound(const std::vector<RankedTrack>& ranking) { return SoundChooser(ranking).clips(); }

}  // namespace sav
