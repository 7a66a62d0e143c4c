#include "ingest/sync/sync.h"

#include <functional>
#include <set>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "ingest/sync/equal_lengths.h"
#include "ingest/sync/sound_sync.h"
#include "ingest/sync/split_recordings.h"
#include "ingest/sync/unmatched_recordings.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

bool is_unplaced(const RecordingRef& ref) { return !ref.recording->alignment; }

/// Each device starts at zero, and each of its recordings where the one before ended. `graph` may be null.
void place_end_to_end(const std::vector<RecordingRef>& recordings, const MatchGraph* graph,
                      std::vector<std::string>& notes) {
  const bool one_device = recordings.front().device == recordings.back().device;
  for (size_t i = 0; i < recordings.size(); ++i) {
    Recording& recording = *recordings[i].recording;
    if (!recording.alignment && (i == 0 || recordings[i - 1].device != recordings[i].device))
      recording.alignment = Alignment{};
    if (recording.alignment) continue;
    const Recording& previous = *recordings[i - 1].recording;
    // All of a recording's chapters but the last are about equally long.
    const Time hole = previous.files.back().media.duration * recording.chapters_missing;
    std::optional<Time> start = graph != nullptr ? graph->repeat(i - 1, i) : std::nullopt;
    if (!start) start = start_by_timecode(previous, recording);
    const bool repeats = start && *start < previous.length() - 50ms;
    recording.alignment = Alignment{previous.alignment->at(repeats ? *start : previous.length() + hole)};
    if (!one_device && !(start && *start < previous.length() + 50ms)) {
      notes.push_back(fmt::format("Nothing says when {} starts, so it is put {} after the end of {}; {} would place it",
                                  recording.label, format_time(hole),
                                  previous.files.back().media.path.filename().string(),
                                  offset_option(recording, "SECONDS")));
    }
  }
}

Refusal check_one_device(const std::vector<RecordingRef>& recordings, const MatchGraph& graph) {
  for (size_t own = 0; own < recordings.size(); ++own) {
    for (const auto& [other, match] : graph.of(own)) {
      if (other < own || match.verdict != MatchVerdict::kMatched || (other == own + 1 && graph.repeat(own, other)))
        continue;
      return fmt::format(
          "{} and {} hold the same sound, so they are not from one camera; name each camera's file or folder by itself",
          recordings[own].recording->first().path.string(), recordings[other].recording->first().path.string());
    }
  }
  return std::nullopt;
}

/// Chooses the reference: the first device's first recording whose sound matches another in `needs_sync`, or else its
/// first that is long enough to sync.
size_t reference_among(const std::vector<bool>& needs_sync, const TakeSet& takes, const MatchGraph& graph) {
  std::vector<size_t> candidates;
  for (size_t index = 0; index < takes.size(); ++index) {
    if (needs_sync[index]) candidates.push_back(index);
  }
  const auto is_too_short = [&](size_t i) {
    return takes.recording(i).has_sound() && takes.recording(i).length() < kShortestToSync;
  };
  if (!std::ranges::all_of(candidates, is_too_short)) std::erase_if(candidates, is_too_short);
  for (const size_t index : candidates) {
    if (&takes.device(index) != &takes.device(candidates.front())) break;
    if (connected_to(index, needs_sync, graph).size() > 1) return index;
  }
  return candidates.empty() ? 0 : candidates.front();
}

Refusal place_by_sound(const std::vector<RecordingRef>& recordings, bool trust_lengths, const Cache& cache,
                       std::vector<std::string>& notes) {
  const MatchGraph graph(recordings, cache);
  TakeSet takes(recordings);
  std::vector<bool> needs_sync(recordings.size());
  std::transform(recordings.begin(), recordings.end(), needs_sync.begin(), is_unplaced);
  if (trust_lengths) {
    if (Refusal refusal = place_equal_lengths(takes, needs_sync, graph, cache, notes)) return refusal;
  }
  size_t reference = reference_among(needs_sync, takes, graph);
  if (!takes.is_placed(reference)) start_take(takes, connected_to(reference, needs_sync, graph), graph);
  grow_take(takes, reference, needs_sync, graph);
  // Typed offsets come second, since they are rough and know no drift.
  takes.move(reference, {}, 1);
  for (size_t index = 0; index < recordings.size(); ++index) {
    if (!needs_sync[index]) takes.add(index, reference, *recordings[index].recording->alignment);
  }
  grow_take(takes, reference, needs_sync, graph);
  for (size_t index = 0; index < recordings.size(); ++index) {
    if (!takes.is_placed(index)) start_take(takes, connected_to(index, needs_sync, graph), graph);
  }
  join_split_recordings(takes, graph);

  const auto reference_for = [&](std::vector<bool> sure) {
    for (size_t index = 0; index < recordings.size(); ++index) sure[index] = sure[index] && needs_sync[index];
    return std::ranges::count(needs_sync, false) > 0 ? reference : reference_among(sure, takes, graph);
  };
  if (Refusal refusal = resolve_unmatched(takes, graph, reference_for, notes)) return refusal;
  if (const size_t count = takes.concatenate(); count > 1) {
    notes.push_back(
        fmt::format("The shoot has {} takes that share no sound; each is synced by itself, and they follow in the "
                    "order of the files",
                    count));
  }
  if (!takes.is_placed(reference)) reference = std::ranges::find_if_not(recordings, is_unplaced) - recordings.begin();
  takes.move(reference, {}, 1);
  if (std::string& explanation = takes.recording(reference).alignment->explanation;
      !explanation.empty() && !explanation.starts_with("confidence"))
    explanation = "the reference";
  std::ranges::move(review_sync(takes, graph), std::back_inserter(notes));
  return std::nullopt;
}

void place_by_timecode(std::vector<RecordingRef> recordings) {
  std::erase_if(recordings, std::not_fn(is_unplaced));
  const Recording& reference = *recordings.front().recording;
  if (recordings.size() == 1) {
    recordings.front().recording->alignment = Alignment{.explanation = "the reference"};
    return;
  }
  std::set<int64_t> day_minutes;
  for (const auto& [device, recording] : recordings) {
    const MediaInfo& media = recording->first();
    const std::optional<Time> start = start_of_day(media);
    if (!start) {
      const Recording& other = *recordings[recording == &reference ? 1 : 0].recording;
      fail_in(media.path, "has no timecode; pass {}, with how long after {} it starts, or `sync` audio",
              offset_option(*recording, "SECONDS"), other.first().path.filename().string());
    }
    recording->alignment = Alignment{*start, 1, "by timecode"};
    if (media.video) day_minutes.insert(std::chrono::round<std::chrono::minutes>(length_of_day(media)).count());
  }
  if (day_minutes.size() > 1) {
    spdlog::warn(
        "some cameras count non-drop timecode at an NTSC rate, which loses 3.6 s an hour against the others' "
        "timecode; check the sync, or pass `sync` audio");
  }
  const auto start_of = [](const RecordingRef& ref) -> Time& { return ref.recording->alignment->offset; };
  const Time latest = start_of(std::ranges::max(recordings, {}, start_of));
  for (const RecordingRef& ref : recordings) {
    const Time day = length_of_day(ref.recording->first());
    if (latest - start_of(ref) > day / 2) start_of(ref) += day;  // It began after midnight.
  }
  const Time zero = reference.alignment->offset;
  for (const RecordingRef& ref : recordings) start_of(ref) -= zero;
}

void log_alignment(const RecordingRef& ref, bool with_drift) {
  const Alignment& alignment = *ref.recording->alignment;
  for (const Clip& file : ref.recording->files) {
    const std::string name = file.media.path.filename();
    const bool is_first = &file == ref.recording->files.data();
    const bool named_alike = file.media.path.stem() == ref.device->name;
    spdlog::info("Synced {}: offset {:+.3f} s, {}{}", named_alike ? name : ref.device->name + " " + name,
                 to_seconds(alignment.at(file.offset)),
                 with_drift ? fmt::format("drift {:+.1f} ppm, ", 1e6 * (alignment.rate - 1)) : "",
                 is_first ? alignment.explanation : "follows on from the file before");
  }
}

}  // namespace

std::optional<Time> start_of_day(const MediaInfo& media) {
  if (media.video && media.video->timecode) return media.video->rate.time_of(media.video->timecode->frame);
  if (!media.audio || !media.audio->start_sample) return std::nullopt;
  return from_seconds(static_cast<double>(*media.audio->start_sample) / media.audio->sample_rate);
}

Time length_of_day(const MediaInfo& media) {
  if (!media.video || !media.video->timecode) return 24h;
  return media.video->rate.time_of(frames_per_day(media.video->rate, media.video->timecode->drop_frame));
}

Refusal synchronise(std::vector<Device>& devices, Sync method, const Adjustments& adjustments, const Cache& cache,
                    std::vector<std::string>& notes) {
  const std::vector<RecordingRef> recordings = all_recordings(devices);
  for (const auto& [device, recording] : recordings) {
    const auto typed = adjustments.starts.find(recording);
    recording->alignment.reset();
    if (typed != adjustments.starts.end()) recording->alignment = Alignment{typed->second, 1, "as typed"};
  }
  const bool by_sound = method == Sync::kAuto || method == Sync::kAudio;
  if (method == Sync::kNone || recordings.size() == 1) {
    place_end_to_end(recordings, nullptr, notes);
  } else if (by_sound && devices.size() == 1) {
    const MatchGraph graph(recordings, cache);
    if (Refusal refusal = check_one_device(recordings, graph)) return refusal;
    place_end_to_end(recordings, &graph, notes);
  } else if (std::ranges::any_of(recordings, is_unplaced)) {
    if (!by_sound) {
      place_by_timecode(recordings);
    } else if (Refusal refusal = place_by_sound(recordings, method == Sync::kAuto, cache, notes)) {
      return refusal;
    }
  }
  for (const RecordingRef& ref : recordings) {
    if (is_unplaced(ref)) continue;
    Alignment& alignment = *ref.recording->alignment;
    if (const auto nudge = adjustments.nudges.find(ref.recording); nudge != adjustments.nudges.end()) {
      alignment.offset += nudge->second;
      alignment.explanation +=
          fmt::format("{}nudged by {:+.3f} s", alignment.explanation.empty() ? "" : "; ", to_seconds(nudge->second));
    }
    if (!alignment.explanation.empty()) log_alignment(ref, by_sound);
  }
  for (Device& device : devices) {
    if (Refusal refusal = close_split_gaps(device)) return refusal;
  }
  return std::nullopt;
}

}  // namespace sav
