#include "ingest/take_set.h"

#include <algorithm>
#include <utility>

namespace sav {

std::optional<size_t> TakeSet::previous(size_t member) const {
  return member > 0 && members_[member - 1].device == members_[member].device ? std::optional(member - 1)
                                                                              : std::nullopt;
}

TimeSpan TakeSet::extent(size_t member) const {
  TimeSpan all = recording(member).span();
  for (const size_t other : with(member)) {
    const TimeSpan span = recording(other).span();
    all = {std::min(all.begin, span.begin), std::max(all.end, span.end)};
  }
  return all;
}

void TakeSet::start(size_t member, Place place) {
  recording(member).place = std::move(place);
  take_of_[member] = member;
  takes_[member] = {member};
}

void TakeSet::add(size_t member, size_t anchor, Place place) {
  start(member, std::move(place));
  join(anchor, member);
}

void TakeSet::move(size_t member, Time start, double rate) {
  const Place before = *recording(member).place;
  const double scale = rate / before.rate;
  const Time shift = start - from_seconds(to_seconds(before.offset) * scale);
  for (const size_t other : with(member)) recording(other).place->convert(shift, scale);
  recording(member).place->rate = rate;
}

void TakeSet::join(size_t a, size_t b) {
  const size_t take = take_of(a);
  if (take == take_of(b)) return;
  for (const size_t member : std::exchange(takes_[take_of(b)], {})) {
    take_of_[member] = take;
    takes_[take].push_back(member);
  }
}

void TakeSet::remove(size_t member) {
  std::erase(takes_[take_of(member)], member);
  take_of_[member].reset();
  recording(member).place.reset();
}

}  // namespace sav
