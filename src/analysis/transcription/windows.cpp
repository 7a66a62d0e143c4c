#include "analysis/transcription/windows.h"

#include <algorithm>
#include <numeric>

namespace sav {
namespace {

using namespace std::chrono_literals;

/// A margin around the speech, for soft words that SpeechFinder missed.
constexpr Time kSurroundings = 1500ms;

auto first_ending_after(const std::vector<TimeSpan>& spans, Time time) {
  return std::ranges::upper_bound(spans, time, {}, &TimeSpan::end);
}

/// Where to end a window that may fill `room`.
Time window_end(const SpokenSound& sound, TimeSpan room) {
  const auto left_over = first_ending_after(sound.speech, room.end);
  const TimeSpan last_third{room.end - room.length() / 3, room.end};
  // Speech that fits the next window goes there whole.
  const bool ends_in_gap =
      left_over != sound.speech.begin() && std::prev(left_over)->end > room.begin &&
      (left_over == sound.speech.end() || left_over->begin >= last_third.begin || left_over->length() <= room.length());
  if (!ends_in_gap) return sound.quietest_within(last_third);
  const Time spoken = std::prev(left_over)->end;
  const Time next =
      left_over == sound.speech.end() ? sound.span.end : std::midpoint(spoken.count(), left_over->begin.count()) * 1us;
  return std::min({spoken + kSurroundings, std::max(spoken, next), room.end});
}

}  // namespace

Time SpokenSound::speech_within(TimeSpan part) const {
  Time total{};
  for (auto next = first_ending_after(speech, part.begin); next != speech.end() && next->begin < part.end; ++next) {
    total += std::max(next->overlap(part).length(), Time{});
  }
  return total;
}

Time SpokenSound::quietest_within(TimeSpan part) const {
  constexpr int64_t kMoment = kSampleRate / 5;  // Longer than the closure of a consonant.
  const std::vector<float> samples = read(part);
  // Differences leave out rumble and most of a bass line.
  std::vector<double> energy_before(samples.size());
  for (size_t i = 1; i < samples.size(); ++i) {
    const double change = samples[i] - samples[i - 1];
    energy_before[i] = energy_before[i - 1] + change * change;
  }
  const auto energy_from = [&](int64_t first) { return energy_before[first + kMoment] - energy_before[first]; };
  int64_t best = 0;
  for (int64_t first = 1; first + kMoment < std::ssize(samples); ++first) {
    if (energy_from(first) <= energy_from(best)) best = first;
  }
  return std::min(part.begin + (best + kMoment / 2) * Time(1s) / kSampleRate, part.end);
}

std::vector<TimeSpan> plan_windows(const SpokenSound& sound, Time longest) {
  std::vector<TimeSpan> windows;
  for (Time done = sound.span.begin; done < sound.span.end; done = windows.back().end) {
    const auto next = first_ending_after(sound.speech, done);
    if (next == sound.speech.end()) break;
    const Time begin = std::max(done, next->begin - std::min(kSurroundings, longest / 4));
    windows.push_back({begin, window_end(sound, {begin, begin + longest})});
  }
  return windows;
}

}  // namespace sav
