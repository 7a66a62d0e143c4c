#include "ingest/take_order.h"

#include <map>
#include <set>

namespace sav {
namespace {

/// Nobody knows how long the cameras stood still. This is enough for a timeline to mark the place.
constexpr Time kBetweenTakes = std::chrono::seconds(2);

}  // namespace

size_t lay_in_order(TakeSet& takes) {
  std::map<size_t, std::set<size_t>> waiting;  // For each take, those that must come before it.
  std::optional<size_t> last;
  for (size_t member = 0; member < takes.size(); ++member) {
    if (!takes.previous(member)) last.reset();
    if (!takes.is_placed(member)) continue;
    std::set<size_t>& earlier = waiting[takes.take_of(member)];
    if (last && !takes.are_together(*last, member)) earlier.insert(takes.take_of(*last));
    last = member;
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
      const Place& place = *takes.recording(next).place;
      takes.move(next, takes.extent(*laid).end + kBetweenTakes + place.offset - takes.extent(next).begin, place.rate);
      takes.join(*laid, next);
    }
    laid = next;
  }
  return count;
}

}  // namespace sav
