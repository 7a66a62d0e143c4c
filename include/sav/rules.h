#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sav/time.h"

namespace sav {

/// A camera, by name, over a range of the shoot's clock.
struct CameraRange {
  std::string camera;
  TimeSpan span{Time{0}, kMaxTime};
  bool operator==(const CameraRange&) const = default;
};

/// What an editor asks of an edit. Every rule but the bias is hard: it is obeyed, or the edit is refused.
struct Rules {
  Time min_shot = std::chrono::seconds(2);
  std::optional<Time> max_shot;
  double close_up_bias = 0;  ///< Added to the log-odds of a close-up; negative favours the wide cameras.
  Time wide_opening{};       ///< Show only wide cameras for this long at the start.
  Time wide_ending{};        ///< Likewise at the end.
  std::vector<CameraRange> pins;
  std::vector<CameraRange> bans;
  bool operator==(const Rules&) const = default;
};

}  // namespace sav
