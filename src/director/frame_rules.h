#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "director/coverage.h"
#include "sav/rules.h"

namespace sav {

/// One hard rule in whole frames. Dropping a rule never makes an edit invalid.
struct FrameRule {
  enum class Kind { kPin, kBan, kWideOpening, kWideEnding, kMinShot, kMaxShot };

  Kind kind;
  std::string typed;   ///< For messages: "`min_shot` 2".
  FrameSpan span;      ///< Where it restricts the cameras; empty for a shot length.
  int camera = -1;     ///< Of a pin or a ban.
  int64_t length = 0;  ///< Of the minimum or maximum shot.
};

/// In the order of Kind. Throws an Error for a rule that makes no sense for this shoot, but not for a conflict.
std::vector<FrameRule> to_frame_rules(const Coverage& coverage, const Rules& rules);

/// All that the rules and the footage demand of one unbroken stretch. Stretches do not constrain each other.
struct Stretch {
  FrameSpan frames;
  int64_t min_shot = 1, max_shot = 1;
  std::vector<FrameSet> allowed;  ///< By camera. Spans do not touch, so a shot lies within one of them.
  std::vector<int64_t> edges;     ///< Where a rule or a recording begins or ends, in no order.
};

Stretch constrain(const Coverage& coverage, FrameSpan frames, std::span<const FrameRule> rules);

}  // namespace sav
