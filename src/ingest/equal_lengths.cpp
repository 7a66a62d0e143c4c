#include "ingest/equal_lengths.h"

#include <set>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/progress.h"
#include "core/workers.h"
#include "ingest/adjustments.h"
#include "ingest/picture_motion.h"
#include "ingest/sound_sync.h"
#include "ingest/sync.h"

namespace sav {
namespace {

/// Motion is sampled ten times a second, and two cameras seldom see a movement begin in the same sample.
constexpr Time kMotionSlack = std::chrono::milliseconds(250);

bool are_equally_long(const std::vector<size_t>& members, const TakeSet& takes) {
  std::set<const Device*> devices;
  for (const size_t member : members) devices.insert(&takes.device(member));
  if (members.size() < 2 || devices.size() < members.size()) return false;
  const auto length = [&](size_t member) { return takes.recording(member).length(); };
  const auto [shortest, longest] = std::ranges::minmax(members, {}, length);
  return length(longest) - length(shortest) <= kEqualLengths;
}

/// They may be silent, share one soundtrack, or have sound that starts together.
bool sound_allows(const std::vector<size_t>& audible, const SoundLinks& links) {
  constexpr double kOneSoundtrack = 0.8;
  return std::ranges::all_of(audible, [&](size_t own) {
    if (own == audible.front()) return true;
    const SoundMatch match = links.between(own, audible.front());
    if (match.verdict == Verdict::kMatched) return std::abs(match.offset) < to_seconds(kContradiction);
    return links.likeness(own, audible.front(), {}) > kOneSoundtrack;
  });
}

std::vector<std::vector<float>> motion_of(const std::vector<size_t>& members, const TakeSet& takes,
                                          const IngestCache& cache) {
  for (const size_t member : members) cache.key_of(takes.recording(member).first().path);
  std::vector<std::vector<float>> motion(members.size());
  Progress progress("Comparing the pictures", std::ssize(members));
  for_each_index(members.size(), [&](size_t i) {
    if (takes.device(members[i]).is_camera) motion[i] = measure_motion(takes.recording(members[i]).first(), cache);
    progress.advance();
  });
  return motion;
}

[[noreturn]] void refuse(const DeviceRecording& own, const DeviceRecording& other, Time later, std::string_view witness,
                         const std::string& remedy) {
  fail(
      "{} is as long as {}, but by {} it starts {:.1f} s {}, and its sound cannot tell. Pass {}, or --sync none if all "
      "devices start at the same instant",
      own.first().path.string(), other.first().path.filename().string(), witness, to_seconds(abs(later)),
      later > Time{} ? "later" : "earlier", remedy);
}

/// Returns whether the pictures bear out the place of every recording that sound does not.
bool check_against_pictures_and_timecode(const std::vector<size_t>& members, const TakeSet& takes,
                                         const SoundLinks& links, const IngestCache& cache) {
  const std::vector<std::vector<float>> motion = motion_of(members, takes, cache);
  bool all_confirmed = true;
  // From the last, so that the advice counts from the reference.
  for (size_t i = members.size(); i-- > 0;) {
    const DeviceRecording& own = takes.recording(members[i]);
    std::vector<std::optional<Time>> seen(members.size());
    for (size_t j = 0; j < members.size(); ++j) {
      if (i != j && !(links.is_audible(members[i]) && links.is_audible(members[j])))
        seen[j] = offset_by_motion(motion[i], motion[j]);
    }
    const auto agrees = [](std::optional<Time> offset) { return offset && abs(*offset) <= kMotionSlack; };
    const bool confirmed = links.is_audible(members[i]) || std::ranges::any_of(seen, agrees);
    for (size_t j = 0; j < members.size() && !confirmed; ++j) {
      if (!seen[j]) continue;
      const std::string seconds = j == 0 ? fmt::format("{:.1f}", to_seconds(*seen[j])) : "SECONDS";
      refuse(own, takes.recording(members[j]), *seen[j], "the motion in their pictures", offset_option(own, seconds));
    }
    all_confirmed = all_confirmed && confirmed;
    // Timecodes that are further apart than the files are long were never jammed.
    for (size_t j = 0; j < members.size() && !confirmed; ++j) {
      const DeviceRecording& other = takes.recording(members[j]);
      const std::optional<Time> ours = start_of_day(own.first()), theirs = start_of_day(other.first());
      if (ours && theirs && abs(*ours - *theirs) > kMotionSlack && abs(*ours - *theirs) < own.length()) {
        refuse(own, other, *ours - *theirs, "their timecodes", "--sync timecode if the devices were jammed");
      }
    }
  }
  return all_confirmed;
}

}  // namespace

void place_equal_lengths(TakeSet& takes, const std::vector<bool>& open, const SoundLinks& links,
                         const IngestCache& cache, std::vector<std::string>& notes) {
  std::vector<size_t> members, audible;
  for (size_t member = 0; member < takes.size(); ++member) {
    if (open[member]) members.push_back(member);
  }
  if (!are_equally_long(members, takes))
    std::erase_if(members, [&](size_t member) { return !takes.device(member).is_camera; });
  if (!are_equally_long(members, takes)) return;
  const std::vector<size_t> tied = tied_to(members.front(), open, links);
  if (std::ranges::all_of(members, [&](size_t member) { return std::ranges::count(tied, member) > 0; })) return;
  std::ranges::copy_if(members, std::back_inserter(audible), [&](size_t member) { return links.is_audible(member); });
  if (!sound_allows(audible, links)) return;

  const bool confirmed =
      audible.size() < members.size() && check_against_pictures_and_timecode(members, takes, links, cache);
  takes.start(members.front());
  for (const size_t member : std::span(members).subspan(1)) takes.add(member, members.front(), {});
  const bool silent = std::ranges::none_of(members, [&](size_t member) { return takes.recording(member).has_sound(); });
  notes.push_back(fmt::format("The files are equally long and {}, so they are taken as already in sync{}",
                              silent ? "silent" : "their sound gives no other answer",
                              confirmed ? "; the motion in their pictures agrees" : ""));
}

}  // namespace sav
