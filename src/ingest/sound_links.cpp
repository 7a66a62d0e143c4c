#include "ingest/sound_links.h"

#include <functional>
#include <set>
#include <utility>

#include <spdlog/spdlog.h>

#include "core/text.h"
#include "core/workers.h"
#include "ingest/sound_search.h"

namespace sav {
namespace {

constexpr size_t kMaxTracks = 6;
constexpr Time kShortestToHear = std::chrono::milliseconds(500);
/// Up to this many pairs between two devices are all compared, whatever the order of the files.
constexpr size_t kFewPairs = 64;
/// How many recordings further on the next match is looked for.
constexpr size_t kReach = 3;
/// The likeness of what one microphone wrote into two files is near 1. A passage that they merely share gives less.
constexpr double kSameRecording = 0.65;

bool is_match(const std::pair<const size_t, SoundMatch>& entry) { return entry.second.verdict == Verdict::kMatched; }

}  // namespace

SoundLinks::SoundLinks(const std::vector<Member>& members, const IngestCache& cache)
    : cache_(cache), prints_(members.size()), matches_(members.size()) {
  listen(members);
  compare_devices(members);
  drop_impossible_matches(members);
}

void SoundLinks::compare_devices(const std::vector<Member>& members) {
  std::vector<std::vector<size_t>> devices;  // The recordings of each that can be searched for.
  for (size_t i = 0; i < members.size(); ++i) {
    if (i == 0 || members[i].device != members[i - 1].device) devices.emplace_back();
    if (is_audible(i) && members[i].recording->length() >= kShortestToSync) devices.back().push_back(i);
  }
  Comparisons pairs;
  const auto add_pairs = [&](size_t own, std::span<const size_t> others) {
    for (const size_t other : others) pairs.push_back({std::min(own, other), std::max(own, other)});
  };
  for (std::span rest(devices.front()); devices.size() == 1 && !rest.empty(); rest = rest.subspan(1)) {
    add_pairs(rest.front(), rest.subspan(1, std::min(kReach, rest.size() - 1)));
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
    for (const Comparisons& comparisons : found) keep(comparisons);
  }
  // Whatever is still alone may be named out of order.
  for (const auto& [many, few] : sweeps) {
    for (const auto& [owns, others] : {std::pair(many, few), std::pair(few, many)}) {
      for (const size_t own : *owns) {
        if (std::ranges::none_of(matches_[own], is_match)) add_pairs(own, *others);
      }
    }
  }
  compare_all(std::move(pairs));
}

void SoundLinks::listen(const std::vector<Member>& members) {
  struct Job {
    size_t member;
    std::vector<Clip> files;
    std::string subject;
    std::optional<SoundPrint> print;
  };
  std::vector<Job> jobs;
  Time total{};
  for (size_t i = 0; i < members.size(); ++i) {
    const DeviceRecording& recording = *members[i].recording;
    if (recording.length() < kShortestToHear) continue;
    for (const TrackLevels& track : std::span(recording.tracks).first(std::min(kMaxTracks, recording.tracks.size()))) {
      Job& job = jobs.emplace_back(i, recording.sound_of(track.input, track.track));
      job.subject = subject_of(job.files, cache_);
      total += recording.length();
    }
  }
  if (jobs.empty()) return;
  {
    Progress progress("Listening", static_cast<int64_t>(to_seconds(total) * kTicksPerSecond));
    for_each_index(jobs.size(), [&](size_t i) {
      Job& job = jobs[i];
      job.print.emplace(job.files, members[job.member].recording->length(), job.subject, cache_, progress);
    });
  }
  std::set<size_t> decoded;
  for (const Job& job : jobs) {
    if (job.print->was_decoded()) decoded.insert(job.member);
    if (!job.print->is_blank()) prints_[job.member].push_back(*job.print);
  }
  if (!decoded.empty()) spdlog::info("Listened to {}", counted(std::ssize(decoded), "recording"));
}

SoundLinks::Comparison SoundLinks::compare(size_t own, size_t other, std::optional<double> near) const {
  SoundMatch best;
  for (const SoundPrint& ours : prints_[own]) {
    for (const SoundPrint& theirs : prints_[other]) {
      SoundMatch match = match_sound(ours, theirs, cache_, near);
      if (std::pair(match.verdict, match.agreeing) > std::pair(best.verdict, best.agreeing)) best = std::move(match);
      if (best.verdict == Verdict::kMatched && 3 * best.agreeing >= 2 * best.stretches) return {own, other, best};
    }
  }
  return {own, other, best};
}

void SoundLinks::compare_all(Comparisons pairs) {
  const auto members = [](const Comparison& pair) { return std::pair(pair.own, pair.other); };
  std::ranges::sort(pairs, {}, members);
  pairs.erase(std::ranges::unique(pairs, {}, members).begin(), pairs.end());
  if (pairs.empty()) return;
  Progress progress("Syncing", std::ssize(pairs));
  for_each_index(pairs.size(), [&](size_t i) {
    pairs[i] = compare(pairs[i].own, pairs[i].other);
    progress.advance();
  });
  keep(pairs);
}

SoundLinks::Comparisons SoundLinks::sweep(const std::vector<size_t>& many, const std::vector<size_t>& few,
                                          Progress& progress) const {
  Comparisons comparisons;
  size_t latest = 0, misses = 0;  // The last of `few` that matched, and how many of `many` have not since.
  double reached = 0;             // Where in it the last match ended.
  for (const size_t own : many) {
    ++misses;
    for (size_t next = latest; next < std::min(few.size(), latest + 1 + kReach * std::max<size_t>(misses, 1)); ++next) {
      const SoundMatch& match = comparisons.emplace_back(compare(own, few[next], next == latest ? reached : 0)).match;
      if (match.verdict != Verdict::kMatched) continue;
      latest = next;
      misses = 0;
      reached = match.at(prints_[own].front().seconds());
      if (reached < prints_[few[next]].front().seconds()) break;
    }
    progress.advance();
  }
  return comparisons;
}

/// A jingle or a recording that is played in two takes can tie them together. Such a match has few stretches, and would
/// make a device record two things at once, or its takes run backwards.
void SoundLinks::drop_impossible_matches(const std::vector<Member>& members) {
  constexpr int kBeyondDoubt = 6;  // Stretches.
  constexpr Time kLeastClash = std::chrono::seconds(1);
  Comparisons all;
  std::vector<std::vector<size_t>> groups(members.size());
  std::vector<size_t> group_of(members.size());
  std::vector<Time> starts(members.size());  // On the clock of its group.
  for (size_t own = 0; own < members.size(); ++own) {
    groups[group_of[own] = own] = {own};
    for (const auto& entry : matches_[own]) {
      const bool two_devices = members[entry.first].device != members[own].device;
      if (entry.first < own && two_devices && is_match(entry)) all.push_back({own, entry.first, entry.second});
    }
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const Comparison& c) { return std::pair(c.match.agreeing, c.match.margin); });
  for (const auto& [own, other, match] : all) {
    std::vector<size_t>&moved = groups[group_of[own]], &kept = groups[group_of[other]];
    if (&moved == &kept) continue;
    const Time shift = starts[other] + from_seconds(match.offset) - starts[own];
    const auto clash = [&](size_t a, size_t b) {
      if (members[a].device != members[b].device) return false;
      const Time later = starts[a] + shift - starts[b];
      const TimeSpan both =
          TimeSpan{later, later + members[a].recording->length()}.overlap({{}, members[b].recording->length()});
      if (both.length() > kLeastClash) return likeness(a, b, later).value_or(1) < kSameRecording;
      return moved.size() > 1 && kept.size() > 1 && (later > Time{}) != (a > b);
    };
    const auto clashes = [&](size_t a) { return std::ranges::any_of(kept, [&](size_t b) { return clash(a, b); }); };
    if (match.agreeing < kBeyondDoubt && std::ranges::any_of(moved, clashes)) {
      matches_[own].erase(other);
      matches_[other].erase(own);
      continue;
    }
    for (const size_t member : std::exchange(moved, {})) {
      starts[member] += shift;
      group_of[member] = group_of[other];
      kept.push_back(member);
    }
  }
}

void SoundLinks::keep(const Comparisons& comparisons) {
  for (const auto& [own, other, match] : comparisons) {
    if (match.verdict == Verdict::kUnrelated) continue;
    matches_[own][other] = match;
    matches_[other][own] = match.reversed();
  }
}

SoundMatch SoundLinks::between(size_t own, size_t other) const {
  const auto found = matches_[own].find(other);
  return found == matches_[own].end() ? SoundMatch{} : found->second;
}

std::optional<double> SoundLinks::likeness(size_t own, size_t other, Time start) const {
  std::optional<double> best;
  for (const SoundPrint& ours : prints_[own]) {
    for (const SoundPrint& theirs : prints_[other]) {
      for (int tick = -3; tick <= 3; ++tick) {
        best =
            std::max(best, likeness_at(ours, theirs, to_seconds(start) + static_cast<double>(tick) / kTicksPerSecond));
      }
    }
  }
  return best;
}

std::optional<Time> SoundLinks::repeat(size_t earlier, size_t later) const {
  if (!is_audible(earlier) || !is_audible(later)) return std::nullopt;
  const SoundPrint& before = prints_[earlier].front();
  const SoundMatch match = between(later, earlier);
  std::optional<double> repeated = find_repeat(before, prints_[later].front());
  if (!repeated && match.verdict == Verdict::kMatched) repeated = before.seconds() - match.offset;
  if (!repeated || *repeated > std::min({kMaxRepeat, before.seconds(), prints_[later].front().seconds()}))
    return std::nullopt;
  const Time start = from_seconds(before.seconds() - *repeated);
  // A brief repeat lies mostly in the edges of the prints, which are blank.
  return *repeated < 2 || likeness(later, earlier, start).value_or(1) >= kSameRecording ? std::optional(start)
                                                                                        : std::nullopt;
}

}  // namespace sav
