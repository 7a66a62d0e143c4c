#include "ingest/sound_match.h"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "ingest/clock_fit.h"
#include "ingest/sound_search.h"

namespace sav {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClockStep, time, other_time, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SoundMatch, verdict, offset, rate, agreeing, stretches, span, margin, residual,
                                   steps)

namespace {

constexpr StoredFormat kMatchFormat{"sav-sound-match", 2};

using Sightings = std::vector<Sighting>;

/// With a lower margin, a stretch fits about as well elsewhere.
constexpr double kDistinct = 1.15;
/// Two sightings with this margin are as good as three distinct ones.
constexpr double kClear = 1.5;
/// Seconds by which sightings of one place may differ.
constexpr double kScatter = 0.025;

/// Whether drift explains the difference between two sightings. The further apart, the less drift is allowed for, or
/// chance would link them.
bool follows(const Sighting& earlier, const Sighting& later) {
  constexpr double kLongestPause = 300, kNear = 16, kUsualDrift = 300e-6;
  const double gap = later.time - earlier.time;
  const double drift = kMaxDrift * std::min(gap, kNear) + kUsualDrift * std::max(0.0, gap - kNear);
  return gap <= kLongestPause && std::abs(later.offset - earlier.offset) <= kScatter + drift;
}

/// Those that others bear out, in order. Chance puts a stretch anywhere, and so hardly ever in line with two more.
Sightings corroborated(const Sightings& all) {
  std::vector<Sightings> chains;
  for (const Sighting& sighting : all) {
    if (sighting.margin < kDistinct) continue;
    auto chain = std::ranges::find_if(chains, [&](const Sightings& known) { return follows(known.back(), sighting); });
    (chain == chains.end() ? chains.emplace_back() : *chain).push_back(sighting);
  }
  Sightings kept;
  for (const Sightings& chain : chains) {
    const bool clear_pair = chain.size() == 2 && std::min(chain[0].margin, chain[1].margin) >= kClear;
    if (chain.size() > 2 || clear_pair) kept.insert(kept.end(), chain.begin(), chain.end());
  }
  std::ranges::sort(kept, {}, &Sighting::time);
  return kept;
}

ClockFit fit_to(const Sightings& sightings) {
  std::vector<ClockReading> readings;
  readings.reserve(sightings.size());
  for (const Sighting& sighting : sightings) readings.push_back({sighting.time, sighting.offset});
  return fit_clock(readings);
}

Sightings on_level(const Sightings& sightings, const ClockFit& fit, int level) {
  Sightings result;
  for (size_t i = 0; i < sightings.size(); ++i) {
    if (fit.level_of[i] == level) result.push_back(sightings[i]);
  }
  return result;
}

double median_of(const Sightings& sightings, double Sighting::* field) {
  std::vector<double> values(sightings.size());
  std::ranges::transform(sightings, values.begin(), field);
  return quantile(values, 0.5);
}

/// What sightings cover of the other recording.
Interval<double> reach(const Sightings& sightings) {
  const Sighting &first = sightings.front(), &last = sightings.back();
  return {first.time + first.offset - first.length / 2, last.time + last.offset + last.length / 2};
}

/// Whether a level is the first one's sound over again, and not what came before or after a step.
bool is_replay(const Sightings& sightings, const ClockFit& fit, int level) {
  const Interval<double> covered = reach(on_level(sightings, fit, level));
  return std::abs(fit.levels[level] - fit.levels[0]) > 1 &&
         covered.overlap(reach(on_level(sightings, fit, 0))).length() > covered.length() / 2;
}

/// Whether another offset is as good. A loop that is nearly as long as the recordings fits twice in some stretches,
/// and the rest seem distinct only because their second place lies outside the other recording.
bool has_rival(const Sightings& all, const Sightings& agreeing, const SoundMatch& match, double other_length) {
  const double usual_likeness = median_of(agreeing, &Sighting::likeness);
  const auto torn = std::ranges::count_if(all, [&](const Sighting& sighting) {
    if (sighting.margin >= kDistinct || sighting.likeness < usual_likeness * 2 / 3) return false;
    const double expected = match.offset + (match.rate - 1) * sighting.time;
    const double rival = std::abs(sighting.offset - expected) < kScatter ? sighting.rival_offset : sighting.offset;
    return std::abs(rival - expected) > 1 && std::ranges::none_of(agreeing, [&](const Sighting& sure) {
             return sure.time + rival > sure.length / 2 && sure.time + rival < other_length - sure.length / 2;
           });
  });
  return torn >= 2 && 4 * torn >= std::ssize(agreeing);
}

/// Takes the line from the waveforms if most of them allow it. The drift found in one round sharpens the next.
void sharpen_line(const SoundPrint& own, const SoundPrint& other, const Sightings& agreeing, double drift,
                  SoundMatch& match) {
  constexpr size_t kEnough = 150;
  const size_t stride = agreeing.size() / kEnough + 1;
  for (int round = 0; round < 2; ++round) {
    std::vector<ClockReading> readings;
    for (size_t i = 0; i < agreeing.size(); i += stride) {
      if (const auto offset = sharpen(own, other, agreeing[i], drift)) readings.push_back({agreeing[i].time, *offset});
    }
    const ClockFit fit = fit_clock(readings);
    if (2 * stride * std::ranges::count(fit.level_of, 0) <= agreeing.size()) return;
    match.offset = fit.levels[0];
    match.rate = 1 + fit.drift;
    match.residual = fit.residual;
    drift = fit.likely_drift;
  }
}

/// Sightings in a row that lie the same distance from the match's line.
struct Part {
  Sightings sightings;
  double shift = 0;
};

/// Near a step or an end there may be room for only one stretch, which then counts if it is clear and near the line.
std::vector<Part> find_parts(const Sightings& all, const Sightings& sure, const ClockFit& fit,
                             const SoundMatch& match) {
  constexpr double kNear = 10;  // Seconds.
  std::vector<bool> counts(fit.levels.size());
  for (int level = 0; level < std::ssize(counts); ++level) counts[level] = !is_replay(sure, fit, level);
  const double usual_likeness = median_of(sure, &Sighting::likeness);
  std::vector<Part> parts;
  for (const Sighting& sighting : all) {
    const auto known = std::ranges::lower_bound(sure, sighting.time, {}, &Sighting::time);
    const int level = known != sure.end() && known->time == sighting.time ? fit.level_of[known - sure.begin()] : -1;
    const double shift =
        level >= 0 ? fit.levels[level] - fit.levels[0] : sighting.time + sighting.offset - match.at(sighting.time);
    const bool is_clear =
        sighting.margin >= kClear && 2 * sighting.likeness > usual_likeness && std::abs(shift) < kNear;
    if (level >= 0 ? !counts[level] : !is_clear) continue;
    if (parts.empty() || std::abs(shift - parts.back().shift) >= kLeastCorrectedStep) parts.push_back({{}, shift});
    parts.back().sightings.push_back(sighting);
    if (level == 0) parts.back().shift = 0;
  }
  // A clock does not jump there and back again; a sound that is made twice does.
  for (size_t i = 1; i + 1 < parts.size(); ++i) {
    if (parts[i].sightings.size() > 2 || std::abs(parts[i - 1].shift - parts[i + 1].shift) >= kLeastCorrectedStep)
      continue;
    std::ranges::copy(parts[i + 1].sightings, std::back_inserter(parts[i - 1].sightings));
    parts.erase(parts.begin() + i, parts.begin() + i + 2);
    --i;
  }
  return parts;
}

/// Takes the shift from the waveforms. False if they do not bear it out.
bool sharpen_part(const SoundPrint& own, const SoundPrint& other, const SoundMatch& match, Part& part) {
  constexpr size_t kEnough = 9;
  std::vector<double> shifts;
  for (size_t i = 0; i < part.sightings.size(); i += part.sightings.size() / kEnough + 1) {
    const Sighting& sighting = part.sightings[i];
    const std::optional<double> offset = sharpen(own, other, sighting, match.rate - 1);
    if (offset) shifts.push_back(sighting.time + *offset - match.at(sighting.time));
  }
  if (!shifts.empty()) part.shift = quantile(shifts, 0.5);
  return !shifts.empty();
}

void add_steps(const SoundPrint& own, const SoundPrint& other, std::vector<Part> candidates, SoundMatch& match) {
  std::vector<Part> parts;
  for (Part& part : candidates) {
    if (part.shift != 0 && !sharpen_part(own, other, match, part) && part.sightings.size() < 2) continue;
    if (parts.empty() || std::abs(part.shift - parts.back().shift) >= kLeastCorrectedStep) {
      parts.push_back(std::move(part));
    } else {
      parts.back().sightings.push_back(part.sightings.back());
    }
  }
  if (parts.size() < 2) return;
  match.offset += parts.front().shift;
  for (size_t i = 1; i < parts.size(); ++i) {
    const Sighting &before = parts[i - 1].sightings.back(), &after = parts[i].sightings.front();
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

/// With no second stretch to bear it out, a brief overlap counts only if the waveforms do.
SoundMatch judge_ends(const SoundPrint& own, const SoundPrint& other) {
  const std::optional<Sighting> sighting = search_ends(own, other);
  const std::optional<double> offset =
      sighting && sighting->margin >= kClear ? sharpen(own, other, *sighting, 0) : std::nullopt;
  if (!offset) return {};
  return {.verdict = Verdict::kMatched,
          .offset = *offset,
          .agreeing = 1,
          .stretches = 1,
          .span = sighting->length,
          .margin = sighting->margin};
}

SoundMatch judge(const SoundPrint& own, const SoundPrint& other, Interval<int64_t> within) {
  constexpr double kAlike = 0.5;
  const Sightings all = search(own, other, within), sure = corroborated(all);
  const ClockFit fit = fit_to(sure);
  if (fit.levels.empty()) {
    SoundMatch brief = judge_ends(own, other);
    if (brief.verdict == Verdict::kUnrelated && median_of(all, &Sighting::likeness) > kAlike)
      brief.verdict = Verdict::kRepeats;
    return brief;
  }
  const Sightings agreeing = on_level(sure, fit, 0);
  SoundMatch match{.verdict = Verdict::kMatched,
                   .offset = fit.levels[0],
                   .rate = 1 + fit.drift,
                   .agreeing = static_cast<int>(agreeing.size()),
                   .span = reach(agreeing).length(),
                   .margin = median_of(agreeing, &Sighting::margin),
                   .residual = fit.residual};
  bool repeats = has_rival(all, agreeing, match, other.seconds());
  for (int level = 1; level < std::ssize(fit.levels); ++level) {
    repeats = repeats || (2 * std::ranges::count(fit.level_of, level) >= match.agreeing && is_replay(sure, fit, level));
  }
  if (repeats) return {.verdict = Verdict::kRepeats};

  sharpen_line(own, other, agreeing, fit.likely_drift, match);
  const std::vector<Part> parts = find_parts(all, sure, fit, match);
  add_steps(own, other, parts, match);
  if (!match.steps.empty()) {
    match.agreeing = static_cast<int>(sure.size() - std::ranges::count(fit.level_of, -1));
    match.span = reach({parts.front().sightings.front(), parts.back().sightings.back()}).length();
  }
  const Interval<double> overlap =
      Interval<double>{0, own.seconds()}.overlap({-match.offset, other.seconds() - match.offset});
  const auto heard =
      std::ranges::count_if(all, [&](const Sighting& sighting) { return overlap.contains(sighting.time); });
  match.stretches = std::max(match.agreeing, static_cast<int>(heard));
  // Long silent handiwork leaves few stretches in common, but they are spread over the overlap.
  if (3 * match.agreeing < match.stretches && 2 * match.span < overlap.length()) match.verdict = Verdict::kPartial;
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

SoundMatch match_sound(const SoundPrint& own, const SoundPrint& other, const IngestCache& cache,
                       std::optional<double> near) {
  // The shorter is looked for in the longer, and the order of the two does not change the result.
  if (std::pair(other.size(), other.subject()) < std::pair(own.size(), own.subject())) {
    return match_sound(other, own, cache).reversed();
  }
  const auto match_within = [&](Interval<int64_t> ticks) -> SoundMatch {
    const std::string subject =
        fmt::format("{} in ticks {}-{} of {}", own.subject(), ticks.begin, ticks.end, other.subject());
    const KeptFile kept(cache, kMatchFormat, subject, [&](const KeptFile::Append& append) {
      append(nlohmann::json(judge(own, other, ticks)).dump());
    });
    return nlohmann::json::parse(kept.text());
  };
  constexpr int64_t kMinute = 60 * kTicksPerSecond, kAhead = 4 * kMinute;
  if (near && 2 * (own.size() + kAhead) < other.size()) {
    const int64_t first = (std::llround(*near * kTicksPerSecond) / kMinute - 1) * kMinute;
    const Interval<int64_t> ticks = Interval<int64_t>{first, first + own.size() + kAhead}.overlap({0, other.size()});
    SoundMatch match = match_within(ticks);
    if (match.verdict == Verdict::kMatched && match.margin >= kClear &&
        match.at(own.seconds()) * kTicksPerSecond < ticks.end)
      return match;
  }
  return match_within({0, other.size()});
}

}  // namespace sav
