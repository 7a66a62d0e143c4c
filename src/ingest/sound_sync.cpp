#include "ingest/sound_sync.h"

#include <queue>
#include <set>
#include <tuple>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "ingest/clock_fit.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

std::string basis_of(const SoundMatch& match, const DeviceRecording& other) {
  const bool high = match.agreeing >= 5 && match.margin >= 1.5 && match.steps.empty() && match.residual < kLeastStep;
  return fmt::format("confidence {}: {} of {} stretches fit {} within {:.1f} ms, margin {:.1f}", high ? "high" : "fair",
                     match.agreeing, match.stretches, other.label, 1000 * match.residual, match.margin);
}

/// A step of `other` shows in the match too, the other way round, and the two cancel.
std::vector<Place::Step> steps_of(const DeviceRecording& own, const SoundMatch& match, const Place& other) {
  constexpr Time kSameStep = 10s;  // In a pause, each match puts it somewhere else.
  std::vector<Place::Step> steps;
  steps.reserve(match.steps.size());
  for (const ClockStep& step : match.steps) steps.push_back({from_seconds(step.time), from_seconds(step.size)});
  const SoundMatch back = match.reversed();
  for (const Place::Step& step : other.steps) {
    if (step.time <= from_seconds(match.offset)) continue;
    const Time time = from_seconds(back.at(to_seconds(step.time)));
    const auto mirror = std::ranges::find_if(steps, [&](const Place::Step& known) {
      return abs(known.time - time) < kSameStep && to_seconds(abs(known.size + step.size)) < kLeastCorrectedStep;
    });
    if (mirror != steps.end()) {
      steps.erase(mirror);
    } else if (time < own.length()) {
      steps.push_back({time, step.size});
    }
  }
  std::ranges::sort(steps, {}, &Place::Step::time);
  return steps;
}

Place place_by(const DeviceRecording& own, const SoundMatch& match, const DeviceRecording& other) {
  // Finer than this is noise, which would keep copies of one soundtrack from starting exactly together.
  using Grain = std::chrono::duration<int64_t, std::ratio<1, 20'000>>;
  const Time offset = std::chrono::round<Grain>(from_seconds(match.offset));
  return {other.place->at(offset), other.place->rate * match.rate, basis_of(match, other),
          steps_of(own, match, *other.place)};
}

void warn_of_clock(const DeviceRecording& own, const SoundMatch& match, const DeviceRecording& other) {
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

std::string describe_steps(const DeviceRecording& recording) {
  constexpr size_t kMostNamed = 3;
  const std::vector<Place::Step>& steps = recording.place->steps;
  std::vector<std::string> named;
  for (const auto [time, size] : std::span(steps).first(std::min(kMostNamed, steps.size()))) {
    named.push_back(fmt::format("{} {:.0f} ms near {}", size > Time{} ? "lost" : "gained", 1000 * to_seconds(abs(size)),
                                format_time(time)));
  }
  return fmt::format("{} {}{}, so each part of it is placed by itself", recording.label, fmt::join(named, ", "),
                     steps.size() > kMostNamed ? fmt::format(" and has {} more steps", steps.size() - kMostNamed) : "");
}

}  // namespace

std::vector<size_t> tied_to(size_t member, const std::vector<bool>& open, const SoundLinks& links) {
  std::vector<size_t> tied{member};
  std::set<size_t> seen{member};
  for (size_t i = 0; i < tied.size(); ++i) {
    for (const auto& [other, match] : links.of(tied[i])) {
      if (open[other] && match.verdict == Verdict::kMatched && seen.insert(other).second) tied.push_back(other);
    }
  }
  return tied;
}

void start_take(TakeSet& takes, const std::vector<size_t>& tied, const SoundLinks& links) {
  // The take follows the clock that is least likely to have made the steps. Devices lose time more often than they gain
  // it.
  const auto suspicion = [&](size_t member) {
    int sum = 0;
    for (const auto& [other, match] : links.of(member)) {
      for (const ClockStep& step : match.steps) sum += step.size > 0 ? 3 : 2;
    }
    return std::pair(sum == 0, sum);  // One that saw no step may not have been rolling then.
  };
  const size_t root = std::ranges::min(tied, {}, suspicion);
  std::vector<bool> open(takes.size());
  for (const size_t member : tied) open[member] = true;
  takes.start(root, {.basis = tied.size() > 1 ? "the others are synced to it" : ""});
  grow_take(takes, root, open, links);
}

void grow_take(TakeSet& takes, size_t member, const std::vector<bool>& open, const SoundLinks& links) {
  // The match with the most evidence comes first.
  std::priority_queue<std::tuple<int, ptrdiff_t, size_t>> queue;  // Stretches that agree, minus own, other.
  const auto offer = [&](size_t other) {
    for (const auto& [own, match] : links.of(other)) {
      if (open[own] && match.verdict == Verdict::kMatched)
        queue.emplace(match.agreeing, -static_cast<ptrdiff_t>(own), other);
    }
  };
  for (const size_t placed_one : takes.with(member)) offer(placed_one);
  while (!queue.empty()) {
    const size_t own = -std::get<1>(queue.top()), other = std::get<2>(queue.top());
    queue.pop();
    if (takes.is_placed(own)) continue;
    const SoundMatch match = links.between(own, other);
    takes.add(own, other, place_by(takes.recording(own), match, takes.recording(other)));
    warn_of_clock(takes.recording(own), match, takes.recording(other));
    offer(own);
  }
}

std::vector<std::string> review_sync(const TakeSet& takes, const SoundLinks& links) {
  std::vector<std::string> notes;
  for (size_t own = 0; own < takes.size(); ++own) {
    if (!takes.is_placed(own)) continue;
    const DeviceRecording& recording = takes.recording(own);
    if (!recording.place->steps.empty()) notes.push_back(describe_steps(recording));
    for (const auto& [other, match] : links.of(own)) {
      if (other > own || match.verdict != Verdict::kMatched || !takes.are_together(own, other)) continue;
      if (match.agreeing < 3) continue;  // A phrase that is said twice can give as much.
      // At the middle of the overlap, where the match is surest.
      const DeviceRecording& witness = takes.recording(other);
      const Time before = from_seconds(match.offset);
      const TimeSpan overlap = TimeSpan{{}, recording.length()}.overlap({-before, witness.length() - before});
      const Time middle = overlap.begin + overlap.length() / 2;
      const Time late = recording.place->at(middle) - place_by(recording, match, witness).at(middle);
      if (abs(late) <= kContradiction) continue;
      notes.push_back(fmt::format("{} is placed {:.3f} s {} than the sound of {} would put it; check its sync",
                                  recording.label, to_seconds(abs(late)), late > Time{} ? "later" : "earlier",
                                  witness.label));
      break;
    }
  }
  return notes;
}

}  // namespace sav
