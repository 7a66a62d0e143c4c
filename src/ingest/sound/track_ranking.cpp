#include "ingest/sound/track_ranking.h"

#include <functional>
#include <map>
#include <tuple>

namespace sav {
namespace {

// What each counts for, in decibels of TrackLevels::quality().
constexpr double kSpeechWorth = 10;    ///< Having as much speech as any device.
constexpr double kCoverageWorth = 15;  ///< Rolling as long as any device, since each change of sound is heard.
constexpr double kReferenceWorth = 3;  ///< Being the first wide camera, which settles a near tie.

/// Sums over the best track of each of a device's recordings, in seconds.
struct DeviceScore {
  double sounding = 0, speech = 0, weighted_quality = 0, total = 0;
};

const std::vector<TrackLevels>& offered(const Recording& recording) {
  return recording.requested_tracks.empty() ? recording.tracks : recording.requested_tracks;
}

std::map<const Device*, DeviceScore> score_devices(const std::vector<RecordingRef>& recordings) {
  std::map<const Device*, DeviceScore> scores;
  double most_sound = 1e-3, most_speech = 1;
  for (const auto& [device, recording] : recordings) {
    const TrackLevels& best = offered(*recording).front();
    const auto live_hops = std::ranges::count_if(best.levels, [&](int level) { return best.is_live(level); });
    const double seconds = to_seconds(live_hops * kLevelHop);
    DeviceScore& score = scores[device];
    score.sounding += seconds;
    score.speech += to_seconds(total_length(best.speech));
    score.weighted_quality += seconds * best.quality();
    most_sound = std::max(most_sound, score.sounding);
    most_speech = std::max(most_speech, score.speech);
  }
  for (auto& [device, score] : scores) {
    score.total = score.weighted_quality / std::max(score.sounding, 1e-3) + kSpeechWorth * score.speech / most_speech +
                  kCoverageWorth * score.sounding / most_sound +
                  (device == recordings.front().device ? kReferenceWorth : 0);
  }
  return scores;
}

}  // namespace

std::vector<RankedTrack> rank_tracks(std::vector<Device>& devices) {
  std::vector<RecordingRef> recordings = all_recordings(devices);
  std::erase_if(recordings,
                [](const RecordingRef& m) { return !m.recording->alignment || offered(*m.recording).empty(); });
  const std::map<const Device*, DeviceScore> scores = score_devices(recordings);
  std::vector<RankedTrack> ranking;
  for (const RecordingRef& ref : recordings) {
    const bool is_microphone = ref.device->is_given_as_audio || !ref.device->is_camera;
    for (const TrackLevels& track : offered(*ref.recording)) {
      ranking.push_back({ref, &track, is_microphone, !ref.recording->requested_tracks.empty()});
    }
  }
  const auto rank = [&](const RankedTrack& ranked) {
    const Device* const device = ranked.owner.device;
    const TrackLevels& track = *ranked.levels;
    return std::tuple(ranked.is_requested || !track.is_steady(), ranked.is_microphone, scores.at(device).total,
                      devices.data() - device, track.quality() + (track.speech.empty() ? 0 : kSpeechWorth));
  };
  std::ranges::stable_sort(ranking, std::greater(), rank);
  return ranking;
}

}  // namespace sav
