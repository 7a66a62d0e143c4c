#include "ingest/track_ranking.h"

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
struct Merit {
  double sounding = 0, speech = 0, weighted_quality = 0, score = 0;
};

const std::vector<TrackLevels>& offered(const DeviceRecording& recording) {
  return recording.chosen.empty() ? recording.tracks : recording.chosen;
}

std::map<const Device*, Merit> merits_of(const std::vector<Member>& members) {
  std::map<const Device*, Merit> merits;
  double most_sound = 1e-3, most_speech = 1;
  for (const auto& [device, recording] : members) {
    const TrackLevels& best = offered(*recording).front();
    const auto live_hops = std::ranges::count_if(best.levels, [&](int level) { return best.is_live(level); });
    const double seconds = to_seconds(live_hops * kLevelHop);
    Merit& merit = merits[device];
    merit.sounding += seconds;
    merit.speech += to_seconds(total_length(best.speech));
    merit.weighted_quality += seconds * best.quality();
    most_sound = std::max(most_sound, merit.sounding);
    most_speech = std::max(most_speech, merit.speech);
  }
  for (auto& [device, merit] : merits) {
    merit.score = merit.weighted_quality / std::max(merit.sounding, 1e-3) + kSpeechWorth * merit.speech / most_speech +
                  kCoverageWorth * merit.sounding / most_sound +
                  (device == members.front().device ? kReferenceWorth : 0);
  }
  return merits;
}

}  // namespace

std::vector<Candidate> rank_tracks(std::vector<Device>& devices) {
  std::vector<Member> members = members_of(devices);
  std::erase_if(members, [](const Member& m) { return !m.recording->place || offered(*m.recording).empty(); });
  const std::map<const Device*, Merit> merits = merits_of(members);
  std::vector<Candidate> candidates;
  for (const Member& member : members) {
    const bool is_microphone = member.device->is_soundtrack || !member.device->is_camera;
    for (const TrackLevels& track : offered(*member.recording)) {
      candidates.push_back({member, &track, is_microphone, !member.recording->chosen.empty()});
    }
  }
  const auto rank = [&](const Candidate& candidate) {
    const Device* const device = candidate.owner.device;
    const TrackLevels& track = *candidate.levels;
    return std::tuple(candidate.is_chosen || !track.is_steady(), candidate.is_microphone, merits.at(device).score,
                      devices.data() - device, track.quality() + (track.speech.empty() ? 0 : kSpeechWorth));
  };
  std::ranges::stable_sort(candidates, std::greater(), rank);
  return candidates;
}

}  // namespace sav
