#include "ingest/sync/take_set.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace sav {

std::optional<size_t> TakeSet::previous(size_t index) const {
  return index > 0 && recordings_[index - 1].device == recordings_[index].device ? std::optional(index - 1)
                                                                                 : std::nullopt;
}

TimeSpan TakeSet::extent(size_t index) const {
  TimeSpan all = recording(index).span();
  for (const size_t other : same_take(index)) {
    const TimeSpan span = recording(other).span();
    all = {std::min(all.begin, span.begin), std::max(all.end, span.end)};
  }
  return all;
}

void TakeSet::start(size_t index, Alignment alignment) {
  recording(index).alignment = std::move(alignment);
  take_of_[index] = index;
  takes_[index] = {index};
}

void TakeSet::add(size_t index, size_t anchor, Alignment alignment) {
  start(index, std::move(alignment));
  join(anchor, index);
}

void TakeSet::move(size_t index, Time start, double rate) {
  const Alignment before = *recording(index).alignment;
  const double scale = rate / before.rate;
  const Time shift = start - from_seconds(to_seconds(before.offset) * scale);
  for (const size_t other : same_take(index)) recording(other).alignment->convert(shift, scale);
  recording(index).alignment->rate = rate;
}

void TakeSet::join(size_t a, size_t b) {
  const size_t take = take_of(a);
  if (take == take_of(b)) return;
  for (const size_t index : std::exchange(takes_[take_of(b)], {})) {
    take_of_[index] = take;
    takes_[take].push_back(index);
  }
}

void TakeSet::remove(size_t index) {
  std::erase(takes_[take_of(index)], index);
  take_of_[index].reset();
  recording(index).alignment.reset();
}

size_t TakeSet::concatenate() {
  // Nobody knows how long the cameras were stopped. This is enough for a timeline to mark the gap.
  constexpr Time kBetweenTakes = std::chrono::seconds(2);
  std::map<size_t, std::set<size_t>> waiting;  // For each take, those that must come before it.
  std::optional<size_t> last;
  for (size_t index = 0; index < size(); ++index) {
    if (!previous(index)) last.reset();
    if (!is_placed(index)) continue;
    std::set<size_t>& earlier = waiting[take_of(index)];
    if (last && !are_together(*last, index)) earlier.insert(take_of(*last));
    last = index;
  }
  const size_t count = waiting.size();
  std::optional<size_t> laid;
  while (!waiting.empty()) {
    // Where the files' names contradict each other, the take with the fewest before it goes next.
    const size_t next =
        std::ranges::min_element(waiting, {}, [](const auto& entry) { return entry.second.size(); })->first;
    waiting.erase(next);
    for (auto& [take, earlier] : waiting) earlier.erase(next);
    if (laid) {
      const Alignment& alignment = *recording(next).alignment;
      move(next, extent(*laid).end + kBetweenTakes + alignment.offset - extent(next).begin, alignment.rate);
      join(*laid, next);
    }
    laid = next;
  }
  return count;
}

}  // namespace sav
