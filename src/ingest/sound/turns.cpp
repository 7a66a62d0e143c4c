#include "ingest/sound/turns.h"

#include <algorithm>
#include <cmath>

#include "core/quantile.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr Time kWordGap = 300ms, kShortestTurn = 500ms, kLongestPause = 2s;
/// A microphone must lead each of the others by this much, once their gains are matched.
constexpr double kLeadDb = 2;
/// If the difference of two microphones never swings by this much, only one of their owners ever talks.
constexpr double kLeastSwingDb = 10;
/// A voice this far under a microphone's loud level is a pause, or someone else's.
constexpr double kFaintDb = 25, kFaintAloneDb = 10;

std::vector<float> over_a_syllable(const std::vector<float>& levels) {
  constexpr int64_t kReach = 2;
  std::vector<float> smooth(levels.size());
  for (int64_t hop = 0; hop < std::ssize(levels); ++hop) {
    const FrameSpan near = FrameSpan{hop - kReach, hop + kReach + 1}.overlap({0, std::ssize(levels)});
    double power = 0;
    for (int64_t i = near.begin; i < near.end; ++i) power += std::pow(10, levels[i] / 10);
    smooth[hop] = static_cast<float>(10 * std::log10(power / static_cast<double>(near.length())));
  }
  return smooth;
}

double loud_level(const Microphone& microphone) {
  std::vector<double> levels;
  for (size_t hop = 0; hop < microphone.levels.size(); ++hop) {
    if (microphone.voiced[hop]) levels.push_back(microphone.levels[hop]);
  }
  return quantile(std::move(levels), 0.97);
}

/// How much more gain `a` has than `b`. Their difference is that plus the bleed's loss while one owner talks, and that
/// minus it while the other does. So the middle of its extremes holds whatever the voices' strength and shares of time.
double gain_over(const Microphone& a, const Microphone& b) {
  constexpr double kExtremeHops = 3s / kLevelHop;
  std::vector<double> differences;
  for (size_t hop = 0; hop < a.levels.size(); ++hop) {
    const bool both_roll = std::min(a.levels[hop], b.levels[hop]) > TrackLevels::kSilent + 1;
    if (both_roll && (a.voiced[hop] || b.voiced[hop])) differences.push_back(a.levels[hop] - b.levels[hop]);
  }
  const double share = std::min(0.03, kExtremeHops / std::max(1.0, static_cast<double>(differences.size())));
  const double low = quantile(differences, share), high = quantile(differences, 1 - share);
  return high - low < kLeastSwingDb ? 0 : (low + high) / 2;
}

/// The camera of the one who talks, or -1.
std::vector<int> talker_by_hop(const std::vector<Microphone>& microphones) {
  std::vector<int> talkers(microphones.front().levels.size(), -1);
  for (const Microphone& own : microphones) {
    const double faint = loud_level(own) - (microphones.size() > 1 ? kFaintDb : kFaintAloneDb);
    std::vector<bool> leads(talkers.size());
    for (size_t hop = 0; hop < leads.size(); ++hop) leads[hop] = own.voiced[hop] && own.levels[hop] > faint;
    for (const Microphone& other : microphones) {
      if (&other == &own) continue;
      const double gain = gain_over(own, other);
      for (size_t hop = 0; hop < leads.size(); ++hop) {
        if (own.levels[hop] - gain < other.levels[hop] + kLeadDb) leads[hop] = false;
      }
    }
    for (size_t hop = 0; hop < leads.size(); ++hop) {
      if (leads[hop]) talkers[hop] = own.camera;
    }
  }
  return talkers;
}

/// Adds `next`, as a part of the last one if that has its camera and ended at most `gap` before.
void extend(std::vector<Showing>& turns, const Showing& next, Time gap) {
  if (!turns.empty() && turns.back().camera == next.camera && next.span.begin - turns.back().span.end <= gap) {
    turns.back().span.end = next.span.end;
  } else {
    turns.push_back(next);
  }
}

}  // namespace

std::vector<Showing> find_turns(const std::vector<Microphone>& microphones) {
  std::vector<Microphone> smooth = microphones;
  for (Microphone& microphone : smooth) microphone.levels = over_a_syllable(microphone.levels);
  const std::vector<int> talkers = talker_by_hop(smooth);

  std::vector<Showing> bursts;
  for (int64_t hop = 0; hop < std::ssize(talkers); ++hop) {
    if (talkers[hop] >= 0) extend(bursts, {talkers[hop], {hop * kLevelHop, (hop + 1) * kLevelHop}}, kWordGap);
  }
  std::vector<Showing> turns;
  for (const Showing& burst : bursts) {
    if (burst.span.length() >= kShortestTurn) extend(turns, burst, kLongestPause);
  }
  // The word stays with a speaker until the next one takes it.
  for (size_t i = 1; i < turns.size(); ++i) {
    if (turns[i].span.begin - turns[i - 1].span.end <= kLongestPause) turns[i - 1].span.end = turns[i].span.begin;
  }
  return turns;
}

}  // namespace sav
