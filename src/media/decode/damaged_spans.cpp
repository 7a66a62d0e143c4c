#include "media/decode/damaged_spans.h"

#include <fmt/format.h>

#include "core/intervals.h"

namespace sav {
namespace {

constexpr Time kShortestPart = std::chrono::milliseconds(200);

}  // namespace

std::vector<Clip> undamaged_parts(const Clip& clip, const std::vector<TimeSpan>& damage) {
  std::vector<Clip> parts;
  const auto keep = [&](TimeSpan whole) {
    if (whole.length() >= kShortestPart) parts.emplace_back(clip).part = whole;
  };
  TimeSpan rest = clip.used();
  for (const TimeSpan span : damage) {
    if (span.overlap(rest).empty()) continue;
    // Where the file begins or ends in damage, nothing beyond that end is kept.
    if (span.begin > Time{}) keep({rest.begin, span.begin});
    rest.begin = span.end < clip.media.duration ? span.end : rest.end;
  }
  if (rest == clip.used()) return {clip};
  keep(rest);
  return parts;
}

std::string describe_damage(const std::filesystem::path& file, const std::vector<TimeSpan>& damage) {
  const TimeSpan all{damage.front().begin, damage.back().end};
  const std::string where = damage.size() == 1 ? fmt::format("at {}", format_time(all.begin))
                                               : fmt::format("in {} places between {} and {}", damage.size(),
                                                             format_time(all.begin), format_time(all.end));
  return fmt::format("{} has {:.2f} s of damaged picture {}, which is not used", file.string(),
                     to_seconds(total_length(damage)), where);
}

}  // namespace sav
