#pragma once

#include <string>
#include <string_view>

#include "sav/rules.h"

namespace sav {

/// Reads "10-20", "1:10-1:25.5", "90-" or "-15". Throws an Error for other text.
TimeSpan parse_time_range(std::string_view text);

/// Reads "aria", "aria@10-20", "aria@1:10-1:25.5", "aria@90-" or "aria@-15". Throws an Error for other text.
CameraRange parse_camera_range(std::string_view text);

/// "aria@0:10.0-0:20.0", as parse_camera_range() reads it. For messages: times are rounded to a tenth of a second.
std::string format_camera_range(const CameraRange& range);

}  // namespace sav
