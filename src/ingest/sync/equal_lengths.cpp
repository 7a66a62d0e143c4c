#include "ingest/sync/equal_lengths.h"

#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/progress.h"
#include "core/workers.h"
#include "ingest/sync/adjustments.h"
#include "ingest/sync/sound_sync.h"
#include "ingest/sync/sync.h"
#include "media/decode/frame_sampler.h"
#include "sav/media_info.h"

namespace sav {
namespace {

/// Raise it when the same video gives other motion.
inline constexpr int kMotionVersion = 1;

constexpr FrameRate kMotionRate{10, 1};
constexpr int64_t kMaxMotionSamples = 600;
constexpr ImageSize kMotionSize{64, 36};
/// Motion is sampled ten times a second, and two cameras seldom see a movement begin in the same sample.
constexpr Time kMotionSlack = std::chrono::milliseconds(250);

/// Each sample's rise above the second around it, which is what two views of one action have in common.
std::vector<double> onset_strength(const std::vector<float>& motion) {
  constexpr int64_t kReach = 7;
  std::vector<double> roots(motion.size()), bursts(motion.size());
  std::ranges::transform(motion, roots.begin(), [](float change) { return std::sqrt(change); });
  for (int64_t i = 0; i < std::ssize(roots); ++i) {
    const FrameSpan near = FrameSpan{i - kReach, i + kReach + 1}.overlap({0, std::ssize(roots)});
    bursts[i] = roots[i] - std::reduce(roots.begin() + near.begin, roots.begin() + near.end) / near.length();
  }
  return bursts;
}

/// How much a picture changes from each tenth of a second to the next, over at most its first minute.
std::vector<float> measure_motion(const MediaInfo& media) {
  FrameSampler sampler(media, {.rate = kMotionRate, .size = kMotionSize});
  std::vector<float> motion;
  Image last = sampler.next().value().image;
  for (int64_t i = 1; i < std::min(kMaxMotionSamples, sample_count(media.duration, kMotionRate)); ++i) {
    Image image = sampler.next().value().image;
    motion.push_back(static_cast<float>(mean_absolute_difference(image, last)));
    last = std::move(image);
  }
  return motion;
}

/// A strength is the correlation times the root of its samples.
struct MotionFit {
  std::optional<Time> offset;  ///< How long after the other the video starts, if their motion leaves no doubt.
  double strength = 0, strength_in_sync = 0;
};

/// Cameras that see different things, or little that moves, give no offset. `pairs` is how many pairs of cameras are
/// compared in all.
MotionFit fit_motion(const std::vector<float>& own, const std::vector<float>& other, size_t pairs) {
  constexpr int64_t kLeastOverlap = 60, kPeakWidth = 4;  // Samples.
  constexpr double kLeastFit = 5.5, kLeastMargin = 1.4;
  const std::vector<double> a = onset_strength(own), b = onset_strength(other);
  std::vector<std::pair<double, int64_t>> fits;  // The strength and the lag.
  for (int64_t lag = kLeastOverlap - std::ssize(a); lag <= std::ssize(b) - kLeastOverlap; ++lag) {
    const FrameSpan both = FrameSpan{0, std::ssize(a)}.overlap({-lag, std::ssize(b) - lag});
    double shared = 0, own_energy = 1e-3, other_energy = 1e-3;
    for (int64_t i = both.begin; i < both.end; ++i) {
      shared += a[i] * b[i + lag];
      own_energy += a[i] * a[i];
      other_energy += b[i + lag] * b[i + lag];
    }
    fits.emplace_back(shared * std::sqrt(both.length() / (own_energy * other_energy)), lag);
  }
  if (fits.empty()) return {};
  const auto [best, best_lag] = std::ranges::max(fits);
  const auto is_rival = [&](const auto& fit) {
    return std::abs(fit.second - best_lag) > kPeakWidth && kLeastMargin * fit.first > best;
  };
  // Fits are about normal, so this keeps the chance of a false one among all pairs at that for a single pair.
  const double least = std::sqrt(kLeastFit * kLeastFit + 2 * std::log(static_cast<double>(pairs)));
  MotionFit fit{.strength = best};
  if (best >= least && std::ranges::none_of(fits, is_rival)) fit.offset = kMotionRate.time_of(best_lag);
  for (const auto& [strength, lag] : fits) {
    if (abs(kMotionRate.time_of(lag)) <= kMotionSlack) fit.strength_in_sync = std::max(fit.strength_in_sync, strength);
  }
  return fit;
}

bool are_equally_long(const std::vector<size_t>& indices, const TakeSet& takes) {
  std::set<const Device*> devices;
  for (const size_t index : indices) devices.insert(&takes.device(index));
  if (indices.size() < 2 || devices.size() < indices.size()) return false;
  const auto length = [&](size_t index) { return takes.recording(index).length(); };
  const auto [shortest, longest] = std::ranges::minmax(indices, {}, length);
  return length(longest) - length(shortest) <= kEqualLengths;
}

/// They may be silent, share one soundtrack, or have sound that starts together.
bool sound_allows(const std::vector<size_t>& audible, const MatchGraph& graph) {
  constexpr double kOneSoundtrack = 0.8;
  return std::ranges::all_of(audible, [&](size_t own) {
    if (own == audible.front()) return true;
    const SoundMatch match = graph.between(own, audible.front());
    if (match.verdict == MatchVerdict::kMatched) return std::abs(match.offset) < to_seconds(kSyncTolerance);
    return graph.similarity(own, audible.front(), {}) > kOneSoundtrack;
  });
}

std::vector<std::vector<float>> motion_of(const std::vector<size_t>& indices, const TakeSet& takes,
                                          const Cache& cache) {
  std::vector<std::string> keys;
  keys.reserve(indices.size());
  for (const size_t index : indices) {
    Recording& recording = takes.recording(index);
    keys.push_back(takes.device(index).is_camera ? recording.file_key(recording.first().path, cache) : "");
  }
  const CacheFolder folder = cache.folder("motion", {{"version", kMotionVersion}});
  std::vector<std::vector<float>> motion(indices.size());
  Progress progress("Comparing the pictures", std::ssize(indices));
  for_each_index(indices.size(), [&](size_t i) {
    const auto measure = [&] {
      return ArrayFile{{{"motion", array_of(measure_motion(takes.recording(indices[i]).first()))}}};
    };
    if (!keys[i].empty()) motion[i] = values_of<float>(folder.load_or_make(keys[i], measure).arrays.at("motion"));
    progress.advance();
  });
  return motion;
}

std::string describe_conflict(const Recording& own, const Recording& other, Time later, std::string_view evidence,
                              const std::string& remedy) {
  return fmt::format(
      "{} is as long as {}, but by {} it starts {:.1f} s {}, and its sound cannot tell. Pass {}, or `sync` none if all "
      "devices start at the same instant",
      own.first().path.string(), other.first().path.filename().string(), evidence, to_seconds(abs(later)),
      later > Time{} ? "later" : "earlier", remedy);
}

struct PictureCheck {
  Refusal refusal;
  bool all_confirmed = false;  ///< The pictures confirm the position of every recording that has no usable sound.
};

PictureCheck check_against_pictures_and_timecode(const std::vector<size_t>& indices, const TakeSet& takes,
                                                 const MatchGraph& graph, const Cache& cache) {
  const std::vector<std::vector<float>> motion = motion_of(indices, takes, cache);
  bool all_confirmed = true;
  // Backwards, so that the suggested offsets count from the reference recording.
  for (size_t i = indices.size(); i-- > 0;) {
    const Recording& own = takes.recording(indices[i]);
    std::vector<MotionFit> seen(indices.size());
    for (size_t j = 0; j < indices.size(); ++j) {
      if (i != j && !(graph.is_audible(indices[i]) && graph.is_audible(indices[j])))
        seen[j] = fit_motion(motion[i], motion[j], indices.size() * (indices.size() - 1) / 2);
    }
    const auto agrees = [](const MotionFit& fit) { return fit.offset && abs(*fit.offset) <= kMotionSlack; };
    const bool confirmed = graph.is_audible(indices[i]) || std::ranges::any_of(seen, agrees);
    // Work repeats itself, so one camera may fit at a wrong offset. That must outweigh what the others say for sync.
    const double in_sync = std::ranges::max(seen, {}, &MotionFit::strength_in_sync).strength_in_sync;
    for (size_t j = 0; j < indices.size() && !confirmed; ++j) {
      if (!seen[j].offset || seen[j].strength <= in_sync) continue;
      const std::string seconds = j == 0 ? fmt::format("{:.1f}", to_seconds(*seen[j].offset)) : "SECONDS";
      return {describe_conflict(own, takes.recording(indices[j]), *seen[j].offset, "the motion in their pictures",
                                offset_option(own, seconds))};
    }
    all_confirmed = all_confirmed && confirmed;
    // Timecodes that are further apart than the files are long were never jammed.
    for (size_t j = 0; j < indices.size() && !confirmed; ++j) {
      const Recording& other = takes.recording(indices[j]);
      const std::optional<Time> ours = start_of_day(own.first()), theirs = start_of_day(other.first());
      if (ours && theirs && abs(*ours - *theirs) > kMotionSlack && abs(*ours - *theirs) < own.length()) {
        return {describe_conflict(own, other, *ours - *theirs, "their timecodes",
                                  "`sync` timecode if the devices were jammed")};
      }
    }
  }
  return {.all_confirmed = all_confirmed};
}

}  // namespace

Refusal place_equal_lengths(TakeSet& takes, const std::vector<bool>& needs_sync, const MatchGraph& graph,
                            const Cache& cache, std::vector<std::string>& notes) {
  std::vector<size_t> indices, audible;
  for (size_t index = 0; index < takes.size(); ++index) {
    if (needs_sync[index]) indices.push_back(index);
  }
  if (!are_equally_long(indices, takes))
    std::erase_if(indices, [&](size_t index) { return !takes.device(index).is_camera; });
  if (!are_equally_long(indices, takes)) return std::nullopt;
  const std::vector<size_t> connected = connected_to(indices.front(), needs_sync, graph);
  if (std::ranges::all_of(indices, [&](size_t index) { return std::ranges::count(connected, index) > 0; }))
    return std::nullopt;
  std::ranges::copy_if(indices, std::back_inserter(audible), [&](size_t index) { return graph.is_audible(index); });
  if (!sound_allows(audible, graph)) return std::nullopt;

  const PictureCheck check = audible.size() < indices.size()
                                 ? check_against_pictures_and_timecode(indices, takes, graph, cache)
                                 : PictureCheck{};
  if (check.refusal) return check.refusal;
  takes.start(indices.front());
  for (const size_t index : std::span(indices).subspan(1)) takes.add(index, indices.front(), {});
  const bool silent = std::ranges::none_of(indices, [&](size_t index) { return takes.recording(index).has_sound(); });
  notes.push_back(fmt::format("The files are equally long and {}, so they are taken as already in sync{}",
                              silent ? "silent" : "their sound gives no other answer",
                              check.all_confirmed ? "; the motion in their pictures agrees" : ""));
  return std::nullopt;
}

}  // namespace sav
