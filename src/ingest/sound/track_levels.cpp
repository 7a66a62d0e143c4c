#include "ingest/sound/track_levels.h"

#include <span>
#include <utility>

#include "core/quantile.h"

namespace sav {
namespace {

constexpr int64_t kLevelsPerSecond = std::chrono::seconds(1) / kLevelHop;
constexpr int kStandsOutDb = 6;
/// Contrast above this sounds no cleaner, and may only come from a noise gate.
constexpr int kMaxContrastDb = 35;
constexpr size_t kLeastSpeechHops = kLevelsPerSecond;

}  // namespace

TrackLevels::TrackLevels(int input_index, SoundTrack sound_track, Time first_hop, std::vector<int8_t> hop_levels,
                         TimeSpans spoken)
    : input(input_index),
      track(sound_track),
      begin(first_hop),
      levels(std::move(hop_levels)),
      speech(std::move(spoken)),
      active(levels.size()),
      spoken_in(levels.size()) {
  const int64_t count = std::ssize(levels);
  for (const TimeSpan span : speech) {
    for (int64_t hop = (span.begin - begin) / kLevelHop; hop < std::min(count, (span.end - begin) / kLevelHop); ++hop) {
      spoken_in[hop] = true;
    }
  }
  const bool has_speech = std::cmp_greater_equal(std::ranges::count(spoken_in, true), kLeastSpeechHops);
  std::vector<double> counted_levels, ranges;
  for (int64_t hop = 0; hop < count; ++hop) {
    // A file's first and last hops hold its codec's delay and padding.
    const FrameSpan near = FrameSpan{hop - kLevelsPerSecond, hop + kLevelsPerSecond}.overlap({2, count - 2});
    if (near.empty()) continue;
    const auto [low, high] = std::ranges::minmax(std::span(levels).subspan(near.begin, near.length()));
    active[hop] = levels[hop] > low + kStandsOutDb;
    if (levels[hop] == kSilent || (has_speech && !spoken_in[hop])) continue;
    counted_levels.push_back(levels[hop]);
    ranges.push_back(high - low);
  }
  if (counted_levels.empty()) return;
  // High enough that a voice counts even if another, fainter one talks for most of the time.
  loud = static_cast<int>(quantile(counted_levels, 0.97));
  contrast = std::min(kMaxContrastDb, static_cast<int>(quantile(ranges, 0.5)));
}

bool TrackLevels::is_steady() const { return std::ranges::count(active, true) < 3; }

}  // namespace sav
