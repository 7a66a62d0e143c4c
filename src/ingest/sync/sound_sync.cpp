#include "ingest/sync/sound_sync.h"

#include <queue>
#include <set>
#include <tuple>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "ingest/sync/adjustments.h"
#include "ingest/sync/clock_fit.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

std::string explain_match(const SoundMatch& match, const Recording& other) {
  const bool high = match.agreeing >= 5 && match.margin >= 1.5 && match.steps.empty() && match.residual < kLeastStep;
  return fmt::format("confidence {}: {} of {} stretches fit {} within {:.1f} ms, margin {:.1f}", high ? "high" : "fair",
                     match.agreeing, match.stretches, other.label, 1000 * match.residual, match.margin);
}

/// A step of `other` shows in the match too, the other way round, and the two cancel.
std::vector<Alignment::Step> steps_of(const Recording& own, const SoundMatch& match, const Alignment& other) {
  constexpr Time kSameStep = 10s;  // In a pause, each match puts it somewhere else.
  std::vector<Alignment::Step> steps;
  steps.reserve(match.steps.size());
  for (const ClockStep& step : match.steps) steps.push_back({from_seconds(step.time), from_seconds(step.size)});
  const SoundMatch back = match.reversed();
  for (const Alignment::Step& step : other.steps) {
    if (step.time <= from_seconds(match.offset)) continue;
    const Time time = from_seconds(back.at(to_seconds(step.time)));
    const auto mirror = std::ranges::find_if(steps, [&](const Alignment::Step& known) {
      return abs(known.time - time) < kSameStep && to_seconds(abs(known.size + step.size)) < kLeastCorrectedStep;
    });
    if (mirror != steps.end()) {
      steps.erase(mirror);
    } else if (time < own.length()) {
      steps.push_back({time, step.size});
    }
  }
  std::ranges::sort(steps, {}, &Alignment::Step::time);
  return steps;
}

Alignment align_by(const Recording& own, const SoundMatch& match, const Recording& other) {
  // Finer than this is noise, which would keep copies of one soundtrack from starting exactly together.
  using Grain = std::chrono::duration<int64_t, std::ratio<1, 20'000>>;
  const Time offset = std::chrono::round<Grain>(from_seconds(match.offset));
  return {other.alignment->at(offset), other.alignment->rate * match.rate, explain_match(match, other),
          steps_of(own, match, *other.alignment)};
}

void warn_of_clock(const Recording& own, const SoundMatch& match, const Recording& other) {
  if (match.residual > kLeastStep) {
    spdlog::warn("the clock of {} wanders by {:.0f} ms against {}; check the lips at several places",
                 own.first().path.string(), 1000 * match.residual, other.label);
  }
  // Common clocks differ by up to 100 ppm, which is a frame in five minutes.
  constexpr double kFar = 300, kBriefOverlap = 60;
  if (match.span < kBriefOverlap && to_seconds(std::min(own.length(), other.length())) > kFar) {
    spdlog::warn(
        "{} shares only {} of sound with {}, too little to be sure of its drift; check the lips far from there",
        own.first().path.string(), format_time(from_seconds(match.span)), other.label);
  }
}

std::string describe_steps(const Recording& recording) {
  constexpr size_t kMostNamed = 3;
  const std::vector<Alignment::Step>& steps = recording.alignment->steps;
  std::vector<std::string> named;
  for (const auto [time, size] : std::span(steps).first(std::min(kMostNamed, steps.size()))) {
    named.push_back(fmt::format("{} {:.0f} ms near {}", size > Time{} ? "lost" : "gained", 1000 * to_seconds(abs(size)),
                                format_time(time)));
  }
  std::string note =
      fmt::format("{} {}{}, so each part of it is placed by itself", recording.label, fmt::join(named, ", "),
                  steps.size() > kMostNamed ? fmt::format(" and has {} more steps", steps.size() - kMostNamed) : "");
  // A device seldom loses whole seconds. An edited video does, and sound that was played twice looks the same.
  if (std::ranges::any_of(steps,
                          [](const Alignment::Step& step) { return abs(step.size) > std::chrono::seconds(1); })) {
    note += fmt::format(". If it is an edited video, pass {}; if it ran without a break, pass {}",
                        skip_option(recording), offset_option(recording, "SECONDS"));
  }
  return note;
}

}  // namespace

std::vector<size_t> connected_to(size_t index, const std::vector<bool>& needs_sync, const MatchGraph& graph) {
  std::vector<size_t> connected{index};
  std::set<size_t> seen{index};
  for (size_t i = 0; i < connected.size(); ++i) {
    for (const auto& [other, match] : graph.of(connected[i])) {
      if (needs_sync[other] && match.verdict == MatchVerdict::kMatched && seen.insert(other).second)
        connected.push_back(other);
    }
  }
  return connected;
}

void start_take(TakeSet& takes, const std::vector<size_t>& connected, const MatchGraph& graph) {
  // The take follows the clock that is least likely to have made the steps. Devices lose time more often than they gain
  // it.
  const auto suspicion = [&](size_t index) {
    int sum = 0;
    for (const auto& [other, match] : graph.of(index)) {
      for (const ClockStep& step : match.steps) sum += step.size > 0 ? 3 : 2;
    }
    return std::pair(sum == 0, sum);  // One that saw no step may not have been rolling then.
  };
  const size_t root = std::ranges::min(connected, {}, suspicion);
  std::vector<bool> needs_sync(takes.size());
  for (const size_t index : connected) needs_sync[index] = true;
  takes.start(root, {.explanation = connected.size() > 1 ? "the others are synced to it" : ""});
  grow_take(takes, root, needs_sync, graph);
}

void grow_take(TakeSet& takes, size_t index, const std::vector<bool>& needs_sync, const MatchGraph& graph) {
  // The match with the most evidence comes first.
  std::priority_queue<std::tuple<int, ptrdiff_t, size_t>> queue;  // (match.agreeing, -own, other)
  const auto offer = [&](size_t other) {
    for (const auto& [own, match] : graph.of(other)) {
      if (needs_sync[own] && match.verdict == MatchVerdict::kMatched)
        queue.emplace(match.agreeing, -static_cast<ptrdiff_t>(own), other);
    }
  };
  for (const size_t synced : takes.same_take(index)) offer(synced);
  while (!queue.empty()) {
    const size_t own = -std::get<1>(queue.top()), other = std::get<2>(queue.top());
    queue.pop();
    if (takes.is_placed(own)) continue;
    const SoundMatch match = graph.between(own, other);
    takes.add(own, other, align_by(takes.recording(own), match, takes.recording(other)));
    warn_of_clock(takes.recording(own), match, takes.recording(other));
    offer(own);
  }
}

std::vector<std::string> review_sync(const TakeSet& takes, const MatchGraph& graph) {
  std::vector<std::string> notes;
  for (size_t own = 0; own < takes.size(); ++own) {
    if (!takes.is_placed(own)) continue;
    const Recording& recording = takes.recording(own);
    if (!recording.alignment->steps.empty()) notes.push_back(describe_steps(recording));
    for (const auto& [other, match] : graph.of(own)) {
      if (other > own || match.verdict != MatchVerdict::kMatched || !takes.are_together(own, other)) continue;
      if (match.agreeing < 3) continue;  // A repeated phrase alone can make two stretches agree.
      // At the middle of the overlap, where the match is surest.
      const Recording& other_recording = takes.recording(other);
      const Time before = from_seconds(match.offset);
      const TimeSpan overlap = TimeSpan{{}, recording.length()}.overlap({-before, other_recording.length() - before});
      const Time middle = overlap.middle();
      const Time late = recording.alignment->at(middle) - align_by(recording, match, other_recording).at(middle);
      if (abs(late) <= kSyncTolerance) continue;
      notes.push_back(fmt::format("{} is placed {:.3f} s {} than the sound of {} would put it; check its sync",
                                  recording.label, to_seconds(abs(late)), late > Time{} ? "later" : "earlier",
                                  other_recording.label));
      break;
    }
  }
  return notes;
}

}  // namespace sav
