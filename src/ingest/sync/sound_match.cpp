#include "ingest/sync/sound_match.h"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/hash.h"
#include "core/quantile.h"
#include "ingest/sync/clock_fit.h"
#include "ingest/sync/cross_correlation.h"

namespace sav {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClockStep, time, other_time, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SoundMatch, verdict, offset, rate, agreeing, stretches, span, margin, residual,
                                   steps)

namespace {

using StretchMatches = std::vector<StretchMatch>;

/// With a lower margin, a stretch fits about as well elsewhere.
constexpr double kDistinct = 1.15;
/// Two hits with this margin are as good as three distinct ones.
constexpr double kClear = 1.5;
/// Two hits of one true offset may differ by this many seconds.
constexpr double kScatter = 0.025;

/// Whether drift explains the difference between two hits. The further apart, the less drift is allowed for, or
/// chance would link them.
bool follows(const StretchMatch& earlier, const StretchMatch& later) {
  constexpr double kLongestPause = 300, kNear = 16, kUsualDrift = 300e-6;
  const double gap = later.time - earlier.time;
  const double drift = kMaxDrift * std::min(gap, kNear) + kUsualDrift * std::max(0.0, gap - kNear);
  return gap <= kLongestPause && std::abs(later.offset - earlier.offset) <= kScatter + drift;
}

/// The hits that others confirm, in order. A chance hit lies anywhere, and so hardly ever in line with two more.
StretchMatches corroborated(const StretchMatches& all) {
  std::vector<StretchMatches> chains;
  for (const StretchMatch& hit : all) {
    if (hit.margin < kDistinct) continue;
    auto chain = std::ranges::find_if(chains, [&](const StretchMatches& known) { return follows(known.back(), hit); });
    (chain == chains.end() ? chains.emplace_back() : *chain).push_back(hit);
  }
  StretchMatches inliers;
  for (const StretchMatches& chain : chains) {
    const bool clear_pair = chain.size() == 2 && std::min(chain[0].margin, chain[1].margin) >= kClear;
    if (chain.size() > 2 || clear_pair) inliers.insert(inliers.end(), chain.begin(), chain.end());
  }
  std::ranges::sort(inliers, {}, &StretchMatch::time);
  return inliers;
}

ClockFit fit_to(const StretchMatches& hits) {
  std::vector<ClockReading> readings;
  readings.reserve(hits.size());
  for (const StretchMatch& hit : hits) readings.push_back({hit.time, hit.offset});
  return fit_clock(readings);
}

StretchMatches on_line(const StretchMatches& hits, const ClockFit& fit, int line) {
  StretchMatches result;
  for (size_t i = 0; i < hits.size(); ++i) {
    if (fit.line_of[i] == line) result.push_back(hits[i]);
  }
  return result;
}

double median_of(const StretchMatches& hits, double StretchMatch::* field) {
  std::vector<double> values(hits.size());
  std::ranges::transform(hits, values.begin(), field);
  return quantile(values, 0.5);
}

/// What hits cover of the other recording.
Interval<double> reach(const StretchMatches& hits) {
  const StretchMatch &first = hits.front(), &last = hits.back();
  return {first.time + first.offset - first.length / 2, last.time + last.offset + last.length / 2};
}

/// Whether a line is the first line's sound played again, and not what came before or after a step.
bool is_replay(const StretchMatches& hits, const ClockFit& fit, int line) {
  const Interval<double> covered = reach(on_line(hits, fit, line));
  return std::abs(fit.intercepts[line] - fit.intercepts[0]) > 1 &&
         covered.overlap(reach(on_line(hits, fit, 0))).length() > covered.length() / 2;
}

/// Whether another offset is as good. A loop that is nearly as long as the recordings fits twice in some stretches,
/// and the rest seem distinct only because their second place lies outside the other recording.
bool has_rival(const StretchMatches& all, const StretchMatches& agreeing, const SoundMatch& match,
               double other_length) {
  const double usual_similarity = median_of(agreeing, &StretchMatch::similarity);
  const auto ambiguous = std::ranges::count_if(all, [&](const StretchMatch& hit) {
    if (hit.margin >= kDistinct || hit.similarity < usual_similarity * 2 / 3) return false;
    const double expected = match.offset + (match.rate - 1) * hit.time;
    const double rival = std::abs(hit.offset - expected) < kScatter ? hit.rival_offset : hit.offset;
    return std::abs(rival - expected) > 1 && std::ranges::none_of(agreeing, [&](const StretchMatch& confirmed) {
             return confirmed.time + rival > confirmed.length / 2 &&
                    confirmed.time + rival < other_length - confirmed.length / 2;
           });
  });
  return ambiguous >= 2 && 4 * ambiguous >= std::ssize(agreeing);
}

/// Fits the line again to the waveforms, if most of them line up. The drift found in one round improves the next.
void refine_line(const AudioFingerprint& own, const AudioFingerprint& other, const StretchMatches& agreeing,
                 double drift, SoundMatch& match) {
  constexpr size_t kEnough = 150;
  const size_t stride = agreeing.size() / kEnough + 1;
  for (int round = 0; round < 2; ++round) {
    std::vector<ClockReading> readings;
    for (size_t i = 0; i < agreeing.size(); i += stride) {
      if (const auto offset = refine_offset(own, other, agreeing[i], drift))
        readings.push_back({agreeing[i].time, *offset});
    }
    const ClockFit fit = fit_clock(readings);
    if (2 * stride * std::ranges::count(fit.line_of, 0) <= agreeing.size()) return;
    match.offset = fit.intercepts[0];
    match.rate = 1 + fit.drift;
    match.residual = fit.residual;
    drift = fit.likely_drift;
  }
}

/// Hits in a row that lie the same distance from the match's line.
struct Part {
  StretchMatches hits;
  double shift = 0;
};

/// Near a step or an end there may be room for only one stretch, which then counts if it is clear and near the line.
std::vector<Part> find_parts(const StretchMatches& all, const StretchMatches& confirmed, const ClockFit& fit,
                             const SoundMatch& match) {
  constexpr double kNear = 10;  // Seconds.
  std::vector<bool> counts(fit.intercepts.size());
  for (int line = 0; line < std::ssize(counts); ++line) counts[line] = !is_replay(confirmed, fit, line);
  const double usual_similarity = median_of(confirmed, &StretchMatch::similarity);
  std::vector<Part> parts;
  for (const StretchMatch& hit : all) {
    const auto known = std::ranges::lower_bound(confirmed, hit.time, {}, &StretchMatch::time);
    const int line = known != confirmed.end() && known->time == hit.time ? fit.line_of[known - confirmed.begin()] : -1;
    const double shift =
        line >= 0 ? fit.intercepts[line] - fit.intercepts[0] : hit.time + hit.offset - match.at(hit.time);
    const bool is_clear = hit.margin >= kClear && 2 * hit.similarity > usual_similarity && std::abs(shift) < kNear;
    if (line >= 0 ? !counts[line] : !is_clear) continue;
    if (parts.empty() || std::abs(shift - parts.back().shift) >= kLeastCorrectedStep) parts.push_back({{}, shift});
    parts.back().hits.push_back(hit);
    if (line == 0) parts.back().shift = 0;
  }
  // A clock does not jump there and back again; a sound that is made twice does.
  for (size_t i = 1; i + 1 < parts.size(); ++i) {
    if (parts[i].hits.size() > 2 || std::abs(parts[i - 1].shift - parts[i + 1].shift) >= kLeastCorrectedStep) continue;
    std::ranges::copy(parts[i + 1].hits, std::back_inserter(parts[i - 1].hits));
    parts.erase(parts.begin() + i, parts.begin() + i + 2);
    --i;
  }
  return parts;
}

/// Measures the shift on the waveforms. False if they do not line up.
bool refine_part(const AudioFingerprint& own, const AudioFingerprint& other, const SoundMatch& match, Part& part) {
  constexpr size_t kEnough = 9;
  std::vector<double> shifts;
  for (size_t i = 0; i < part.hits.size(); i += part.hits.size() / kEnough + 1) {
    const StretchMatch& hit = part.hits[i];
    const std::optional<double> offset = refine_offset(own, other, hit, match.rate - 1);
    if (offset) shifts.push_back(hit.time + *offset - match.at(hit.time));
  }
  if (!shifts.empty()) part.shift = quantile(shifts, 0.5);
  return !shifts.empty();
}

void add_steps(const AudioFingerprint& own, const AudioFingerprint& other, std::vector<Part> candidates,
               SoundMatch& match) {
  std::vector<Part> parts;
  for (Part& part : candidates) {
    if (part.shift != 0 && !refine_part(own, other, match, part) && part.hits.size() < 2) continue;
    if (parts.empty() || std::abs(part.shift - parts.back().shift) >= kLeastCorrectedStep) {
      parts.push_back(std::move(part));
    } else {
      parts.back().hits.push_back(part.hits.back());
    }
  }
  if (parts.size() < 2) return;
  match.offset += parts.front().shift;
  for (size_t i = 1; i < parts.size(); ++i) {
    const StretchMatch &before = parts[i - 1].hits.back(), &after = parts[i].hits.front();
    const double size = parts[i].shift - parts[i - 1].shift, offset = match.at(after.time) - after.time;
    const Interval<double> between{before.time - before.length / 2, after.time + after.length / 2};
    // The step is an instant only on the clock that lost time.
    double time = size > 0 ? locate_step(own, other, between, offset, offset + size)
                           : locate_step(other, own, {between.begin + offset, between.end + offset + size}, -offset,
                                         -offset - size) -
                                 offset;
    if (!match.steps.empty()) time = std::max(time, match.steps.back().time);
    match.steps.push_back({time, time + offset, size});
  }
}

/// A brief overlap has no second stretch to confirm it, so it counts only if the waveforms line up too.
SoundMatch match_ends(const AudioFingerprint& own, const AudioFingerprint& other) {
  const std::optional<StretchMatch> hit = correlate_ends(own, other);
  const std::optional<double> offset = hit && hit->margin >= kClear ? refine_offset(own, other, *hit, 0) : std::nullopt;
  if (!offset) return {};
  return {.verdict = MatchVerdict::kMatched,
          .offset = *offset,
          .agreeing = 1,
          .stretches = 1,
          .span = hit->length,
          .margin = hit->margin};
}

SoundMatch match_fingerprints(const AudioFingerprint& own, const AudioFingerprint& other, Interval<int64_t> within) {
  constexpr double kAlike = 0.5;
  const StretchMatches all = correlate_stretches(own, other, within), confirmed = corroborated(all);
  const ClockFit fit = fit_to(confirmed);
  if (fit.intercepts.empty()) {
    SoundMatch brief = match_ends(own, other);
    if (brief.verdict == MatchVerdict::kUnrelated && median_of(all, &StretchMatch::similarity) > kAlike)
      brief.verdict = MatchVerdict::kRepeats;
    return brief;
  }
  const StretchMatches agreeing = on_line(confirmed, fit, 0);
  SoundMatch match{.verdict = MatchVerdict::kMatched,
                   .offset = fit.intercepts[0],
                   .rate = 1 + fit.drift,
                   .agreeing = static_cast<int>(agreeing.size()),
                   .span = reach(agreeing).length(),
                   .margin = median_of(agreeing, &StretchMatch::margin),
                   .residual = fit.residual};
  bool repeats = has_rival(all, agreeing, match, other.seconds());
  for (int line = 1; line < std::ssize(fit.intercepts); ++line) {
    repeats =
        repeats || (2 * std::ranges::count(fit.line_of, line) >= match.agreeing && is_replay(confirmed, fit, line));
  }
  if (repeats) return {.verdict = MatchVerdict::kRepeats};

  refine_line(own, other, agreeing, fit.likely_drift, match);
  const std::vector<Part> parts = find_parts(all, confirmed, fit, match);
  add_steps(own, other, parts, match);
  if (!match.steps.empty()) {
    match.agreeing = static_cast<int>(confirmed.size() - std::ranges::count(fit.line_of, -1));
    match.span = reach({parts.front().hits.front(), parts.back().hits.back()}).length();
  }
  const Interval<double> overlap =
      Interval<double>{0, own.seconds()}.overlap({-match.offset, other.seconds() - match.offset});
  const auto heard = std::ranges::count_if(all, [&](const StretchMatch& hit) { return overlap.contains(hit.time); });
  match.stretches = std::max(match.agreeing, static_cast<int>(heard));
  // Long silent handiwork leaves few stretches in common, but they are spread over the overlap.
  if (3 * match.agreeing < match.stretches && 2 * match.span < overlap.length()) match.verdict = MatchVerdict::kPartial;
  return match;
}

}  // namespace

double SoundMatch::at(double time) const {
  double other_time = offset + rate * time;
  for (const ClockStep& step : steps) other_time += step.time <= time ? step.size : 0;
  return other_time;
}

SoundMatch SoundMatch::reversed() const {
  SoundMatch result = *this;
  result.offset = -offset / rate;
  result.rate = 1 / rate;
  for (ClockStep& step : result.steps) step = {step.other_time, step.time, -step.size};
  return result;
}

SoundMatch match_sound(const AudioFingerprint& own, const AudioFingerprint& other, const CacheFolder& folder,
                       std::optional<double> near) {
  // The shorter is looked for in the longer, and the order of the two does not change the result.
  if (std::pair(other.size(), other.id()) < std::pair(own.size(), own.id())) {
    return match_sound(other, own, folder).reversed();
  }
  const auto match_within = [&](Interval<int64_t> hops) -> SoundMatch {
    const std::string key = hash_bytes(fmt::format("{} in {}-{} of {}", own.id(), hops.begin, hops.end, other.id()));
    const ArrayFile entry = folder.load_or_make(key, [&] {
      return ArrayFile{.metadata = {{"match", nlohmann::json(match_fingerprints(own, other, hops)).dump()}}};
    });
    return nlohmann::json::parse(entry.metadata.at("match"));
  };
  constexpr int64_t kMinute = 60 * kHopsPerSecond, kAhead = 4 * kMinute;
  if (near && 2 * (own.size() + kAhead) < other.size()) {
    const int64_t first = (std::llround(*near * kHopsPerSecond) / kMinute - 1) * kMinute;
    const Interval<int64_t> hops = Interval<int64_t>{first, first + own.size() + kAhead}.overlap({0, other.size()});
    SoundMatch match = match_within(hops);
    if (match.verdict == MatchVerdict::kMatched && match.margin >= kClear &&
        match.at(own.seconds()) * kHopsPerSecond < hops.end)
      return match;
  }
  return match_within({0, other.size()});
}

}  // namespace sav
