#include "timeline/importers/nests.h"

#include <fmt/ranges.h>

#include "core/fail.h"

namespace sav {

void check_nest_depth(int depth) {
  constexpr int kMaxDepth = 32;
  if (depth > kMaxDepth)
    fail("has sequences or compound clips nested more than {} deep, or in themselves; flatten them", kMaxDepth);
}

std::vector<VisibleSegment> NestBudget::play(const FlatTimeline& nest, const Playback& playback) {
  constexpr size_t kMaxPieces = 1'000'000;
  std::vector<VisibleSegment> segments = nest.played(playback);
  pieces_ += segments.size();
  if (pieces_ > kMaxPieces) fail("has nests or compound clips of more than {} pieces; flatten them", kMaxPieces);
  return segments;
}

FlatTimeline finished_timeline(const std::vector<NamedTimeline>& candidates, std::string_view plural) {
  const FlatTimeline* finished = nullptr;
  std::vector<std::string_view> names;
  for (const auto& [name, flat] : candidates) {
    if (!flat->shows_camera()) continue;
    finished = flat;
    names.push_back(name);
  }
  if (names.size() > 1) {
    fail("holds several {} of this shoot ({:.300}); export the finished one alone", plural,
         fmt::to_string(fmt::join(names, ", ")));
  }
  return finished != nullptr ? *finished : FlatTimeline{};
}

}  // namespace sav
