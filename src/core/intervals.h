#pragma once

#include <algorithm>
#include <vector>

#include "sav/time.h"

namespace sav {

/// In order, without overlaps and without empty ones.
template <class T>
using IntervalSet = std::vector<Interval<T>>;
using TimeSpans = IntervalSet<Time>;
using FrameSet = IntervalSet<int64_t>;

/// The interval of `set` that holds `point`.
template <class T>
std::optional<Interval<T>> span_at(const IntervalSet<T>& set, std::type_identity_t<T> point) {
  const auto span = std::ranges::upper_bound(set, point, {}, &Interval<T>::end);
  return span != set.end() && span->contains(point) ? std::optional(*span) : std::nullopt;
}

/// What lies in any of `spans`, which may come in any order.
template <class T>
IntervalSet<T> union_of(std::vector<Interval<T>> spans) {
  std::ranges::sort(spans, {}, &Interval<T>::begin);
  IntervalSet<T> result;
  for (const Interval<T> span : spans) {
    if (span.empty()) continue;
    if (result.empty() || result.back().end < span.begin) result.push_back(span);
    result.back().end = std::max(result.back().end, span.end);
  }
  return result;
}

template <class T>
IntervalSet<T> without(const IntervalSet<T>& spans, const IntervalSet<T>& holes) {
  IntervalSet<T> result;
  for (Interval<T> rest : spans) {
    auto hole = std::ranges::upper_bound(holes, rest.begin, {}, &Interval<T>::end);
    for (; hole != holes.end() && hole->begin < rest.end; ++hole) {
      if (hole->begin > rest.begin) result.push_back({rest.begin, hole->begin});
      rest.begin = hole->end;
    }
    if (!rest.empty()) result.push_back(rest);
  }
  return result;
}

/// What lies in both.
template <class T>
IntervalSet<T> intersection_of(const IntervalSet<T>& spans, const IntervalSet<T>& others) {
  return without(spans, without(spans, others));
}

/// What lies in either.
template <class T>
IntervalSet<T> union_of(std::vector<Interval<T>> spans, const std::vector<Interval<T>>& others) {
  spans.insert(spans.end(), others.begin(), others.end());
  return union_of(std::move(spans));
}

template <class T>
T total_length(const IntervalSet<T>& spans) {
  T total{};
  for (const Interval<T> span : spans) total += span.length();
  return total;
}

}  // namespace sav
