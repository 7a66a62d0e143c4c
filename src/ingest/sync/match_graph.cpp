#include "ingest/sync/match_graph.h"

#include <functional>
#include <set>
#include <utility>

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "core/text.h"
#include "core/workers.h"
#include "ingest/sync/cross_correlation.h"

namespace sav {
namespace {

constexpr size_t kMaxTracks = 6;
constexpr Time kShortestToHear = std::chrono::milliseconds(500);
/// Up to this many pairs between two devices are all compared, whatever the order of the files.
constexpr size_t kFewPairs = 64;
/// How many recordings further on the next match is looked for.
constexpr size_t kLookAhead = 3;
/// The similarity of what one microphone wrote into two files is near 1. A passage that they merely share gives less.
constexpr double kSameRecording = 0.65;

bool is_match(const std::pair<const size_t, SoundMatch>& entry) {
  return entry.second.verdict == MatchVerdict::kMatched;
}

}  // namespace

MatchGraph::MatchGraph(const std::vector<RecordingRef>& recordings, const Cache& cache)
    : match_folder_(cache.folder("sound-matches",
                                 {{"version", kSoundMatchVersion}, {"fingerprint_version", kFingerprintVersion}})),
      fingerprints_(recordings.size()),
      matches_(recordings.size()) {
  load_fingerprints(recordings, cache);
  compare_devices(recordings);
  drop_impossible_matches(recordings);
}

void MatchGraph::compare_devices(const std::vector<RecordingRef>& recordings) {
  std::vector<std::vector<size_t>> devices;  // The recordings of each that can be searched for.
  for (size_t i = 0; i < recordings.size(); ++i) {
    if (i == 0 || recordings[i].device != recordings[i - 1].device) devices.emplace_back();
    if (is_audible(i) && recordings[i].recording->length() >= kShortestToSync) devices.back().push_back(i);
  }
  Comparisons pairs;
  const auto add_pairs = [&](size_t own, std::span<const size_t> others) {
    for (const size_t other : others) pairs.push_back({std::min(own, other), std::max(own, other)});
  };
  for (std::span rest(devices.front()); devices.size() == 1 && !rest.empty(); rest = rest.subspan(1)) {
    add_pairs(rest.front(), rest.subspan(1, std::min(kLookAhead, rest.size() - 1)));
  }
  std::vector<std::pair<const std::vector<size_t>*, const std::vector<size_t>*>> sweeps;  // Many, then few.
  int64_t swept = 0;
  for (auto a = devices.begin(); a != devices.end(); ++a) {
    for (auto b = a + 1; b != devices.end(); ++b) {
      if (a->size() * b->size() > kFewPairs) {
        const bool a_has_more = a->size() >= b->size();
        sweeps.emplace_back(a_has_more ? &*a : &*b, a_has_more ? &*b : &*a);
        swept += std::ssize(*sweeps.back().first);
      } else {
        for (const size_t own : *a) add_pairs(own, *b);
      }
    }
  }
  compare_all(std::exchange(pairs, {}));
  if (sweeps.empty()) return;
  {
    std::vector<Comparisons> found(sweeps.size());
    Progress progress("Syncing", swept);
    for_each_index(sweeps.size(), [&](size_t i) { found[i] = sweep(*sweeps[i].first, *sweeps[i].second, progress); });
    for (const Comparisons& comparisons : found) add_matches(comparisons);
  }
  // A recording with no match yet may have a file name that is out of order.
  for (const auto& [many, few] : sweeps) {
    for (const auto& [owns, others] : {std::pair(many, few), std::pair(few, many)}) {
      for (const size_t own : *owns) {
        if (std::ranges::none_of(matches_[own], is_match)) add_pairs(own, *others);
      }
    }
  }
  compare_all(std::move(pairs));
}

void MatchGraph::load_fingerprints(const std::vector<RecordingRef>& recordings, const Cache& cache) {
  struct Job {
    size_t index;
    std::vector<Clip> files;
    std::string id;
    std::optional<AudioFingerprint> fingerprint;
  };
  std::vector<Job> jobs;
  Time total{};
  for (size_t i = 0; i < recordings.size(); ++i) {
    Recording& recording = *recordings[i].recording;
    if (recording.length() < kShortestToHear) continue;
    for (const TrackLevels& track : std::span(recording.tracks).first(std::min(kMaxTracks, recording.tracks.size()))) {
      Job& job = jobs.emplace_back(i, recording.sound_of(track.input, track.track));
      job.id = recording.sound_id(job.files, cache);
      total += recording.length();
    }
  }
  if (jobs.empty()) return;
  {
    const CacheFolder folder = cache.folder("sound-fingerprints", {{"version", kFingerprintVersion}});
    Progress progress("Listening", static_cast<int64_t>(to_seconds(total) * kHopsPerSecond));
    for_each_index(jobs.size(), [&](size_t i) {
      Job& job = jobs[i];
      job.fingerprint.emplace(job.files, recordings[job.index].recording->length(), job.id, folder, progress);
    });
  }
  std::set<size_t> decoded;
  for (const Job& job : jobs) {
    if (job.fingerprint->was_decoded()) decoded.insert(job.index);
    if (!job.fingerprint->is_blank()) fingerprints_[job.index].push_back(*job.fingerprint);
  }
  if (!decoded.empty()) spdlog::info("Listened to {}", counted(std::ssize(decoded), "recording"));
}

MatchGraph::Comparison MatchGraph::compare(size_t own, size_t other, std::optional<double> near) const {
  SoundMatch best;
  for (const AudioFingerprint& ours : fingerprints_[own]) {
    for (const AudioFingerprint& theirs : fingerprints_[other]) {
      SoundMatch match = match_sound(ours, theirs, match_folder_, near);
      if (std::pair(match.verdict, match.agreeing) > std::pair(best.verdict, best.agreeing)) best = std::move(match);
      if (best.verdict == MatchVerdict::kMatched && 3 * best.agreeing >= 2 * best.stretches) return {own, other, best};
    }
  }
  return {own, other, best};
}

void MatchGraph::compare_all(Comparisons pairs) {
  const auto indices = [](const Comparison& pair) { return std::pair(pair.own, pair.other); };
  std::ranges::sort(pairs, {}, indices);
  pairs.erase(std::ranges::unique(pairs, {}, indices).begin(), pairs.end());
  if (pairs.empty()) return;
  Progress progress("Syncing", std::ssize(pairs));
  for_each_index(pairs.size(), [&](size_t i) {
    pairs[i] = compare(pairs[i].own, pairs[i].other);
    progress.advance();
  });
  add_matches(pairs);
}

MatchGraph::Comparisons MatchGraph::sweep(const std::vector<size_t>& many, const std::vector<size_t>& few,
                                          Progress& progress) const {
  Comparisons comparisons;
  size_t latest = 0, misses = 0;  // The last of `few` that matched, and how many of `many` have not since.
  double reached = 0;             // Where in it the last match ended.
  for (const size_t own : many) {
    ++misses;
    for (size_t next = latest; next < std::min(few.size(), latest + 1 + kLookAhead * std::max<size_t>(misses, 1));
         ++next) {
      const SoundMatch& match = comparisons.emplace_back(compare(own, few[next], next == latest ? reached : 0)).match;
      if (match.verdict != MatchVerdict::kMatched) continue;
      latest = next;
      misses = 0;
      reached = match.at(fingerprints_[own].front().seconds());
      if (reached < fingerprints_[few[next]].front().seconds()) break;
    }
    progress.advance();
  }
  return comparisons;
}

/// A jingle or a recording that is played in two takes can tie them together. Such a match has few stretches, and would
/// make a device record two things at once, or its takes run backwards.
void MatchGraph::drop_impossible_matches(const std::vector<RecordingRef>& recordings) {
  constexpr int kBeyondDoubt = 6;  // Stretches.
  constexpr Time kLeastClash = std::chrono::seconds(1);
  Comparisons all;
  std::vector<std::vector<size_t>> groups(recordings.size());
  std::vector<size_t> group_of(recordings.size());
  std::vector<Time> starts(recordings.size());  // On the clock of its group.
  for (size_t own = 0; own < recordings.size(); ++own) {
    groups[group_of[own] = own] = {own};
    for (const auto& entry : matches_[own]) {
      const bool two_devices = recordings[entry.first].device != recordings[own].device;
      if (entry.first < own && two_devices && is_match(entry)) all.push_back({own, entry.first, entry.second});
    }
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const Comparison& c) { return std::pair(c.match.agreeing, c.match.margin); });
  for (const auto& [own, other, match] : all) {
    std::vector<size_t>& moved = groups[group_of[own]];
    std::vector<size_t>& target = groups[group_of[other]];
    if (&moved == &target) continue;
    const Time shift = starts[other] + from_seconds(match.offset) - starts[own];
    const auto clash = [&](size_t a, size_t b) {
      if (recordings[a].device != recordings[b].device) return false;
      const Time later = starts[a] + shift - starts[b];
      const TimeSpan both =
          TimeSpan{later, later + recordings[a].recording->length()}.overlap({{}, recordings[b].recording->length()});
      if (both.length() > kLeastClash) return similarity(a, b, later).value_or(1) < kSameRecording;
      return moved.size() > 1 && target.size() > 1 && (later > Time{}) != (a > b);
    };
    const auto clashes = [&](size_t a) { return std::ranges::any_of(target, [&](size_t b) { return clash(a, b); }); };
    if (match.agreeing < kBeyondDoubt && std::ranges::any_of(moved, clashes)) {
      matches_[own].erase(other);
      matches_[other].erase(own);
      continue;
    }
    for (const size_t index : std::exchange(moved, {})) {
      starts[index] += shift;
      group_of[index] = group_of[other];
      target.push_back(index);
    }
  }
}

void MatchGraph::add_matches(const Comparisons& comparisons) {
  for (const auto& [own, other, match] : comparisons) {
    if (match.verdict == MatchVerdict::kUnrelated) continue;
    matches_[own][other] = match;
    matches_[other][own] = match.reversed();
  }
}

SoundMatch MatchGraph::between(size_t own, size_t other) const {
  const auto found = matches_[own].find(other);
  return found == matches_[own].end() ? SoundMatch{} : found->second;
}

std::optional<double> MatchGraph::similarity(size_t own, size_t other, Time start) const {
  std::optional<double> best;
  for (const AudioFingerprint& ours : fingerprints_[own]) {
    for (const AudioFingerprint& theirs : fingerprints_[other]) {
      for (int hop = -3; hop <= 3; ++hop) {
        best =
            std::max(best, similarity_at(ours, theirs, to_seconds(start) + static_cast<double>(hop) / kHopsPerSecond));
      }
    }
  }
  return best;
}

std::optional<Time> MatchGraph::repeat(size_t earlier, size_t later) const {
  const auto [entry, is_new] = repeats_.try_emplace({earlier, later});
  if (is_new) entry->second = search_repeat(earlier, later);
  return entry->second;
}

std::optional<Time> MatchGraph::search_repeat(size_t earlier, size_t later) const {
  if (!is_audible(earlier) || !is_audible(later)) return std::nullopt;
  const AudioFingerprint& before = fingerprints_[earlier].front();
  const SoundMatch match = between(later, earlier);
  std::optional<double> repeated = find_repeat(before, fingerprints_[later].front());
  if (!repeated && match.verdict == MatchVerdict::kMatched) repeated = before.seconds() - match.offset;
  if (!repeated || *repeated > std::min({kMaxRepeat, before.seconds(), fingerprints_[later].front().seconds()}))
    return std::nullopt;
  const Time start = from_seconds(before.seconds() - *repeated);
  // A brief repeat lies mostly in the edges of the fingerprints, which are blank.
  return *repeated < 2 || similarity(later, earlier, start).value_or(1) >= kSameRecording ? std::optional(start)
                                                                                          : std::nullopt;
}

}  // namespace sav
