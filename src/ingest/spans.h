#pragma once

#include <algorithm>
#include <vector>

#include "sav/time.h"

namespace sav {

/// In order, without overlaps and without empty ones.
using TimeSpans = std::vector<TimeSpan>;

/// What lies in any of `spans`, which may come in any order.
inline TimeSpans united(std::vector<TimeSpan> spans) {
  std::ranges::sort(spans, {}, &TimeSpan::begin);
  TimeSpans result;
  for (const TimeSpan span : spans) {
    if (span.empty()) continue;
    if (result.empty() || result.back().end < span.begin) result.push_back(span);
    result.back().end = std::max(result.back().end, span.end);
  }
  return result;
}

inline TimeSpans without(const TimeSpans& spans, const TimeSpans& holes) {
  TimeSpans result;
  for (TimeSpan rest : spans) {
    auto hole = std::ranges::upper_bound(holes, rest.begin, {}, &TimeSpan::end);
    for (; hole != holes.end() && hole->begin < rest.end; ++hole) {
      if (hole->begin > rest.begin) result.push_back({rest.begin, hole->begin});
      rest.begin = hole->end;
    }
    if (!rest.empty()) result.push_back(rest);
  }
  return result;
}

inline Time total_length(const TimeSpans& spans) {
  Time total{};
  for (const TimeSpan span : spans) total += span.length();
  return total;
}

}  // namespace sav
