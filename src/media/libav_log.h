#pragma once

namespace sav {

/// Sends libav's messages to spdlog::debug instead of stderr. This changes the whole process, so only a program that
/// asks for it gets it. Without it, damage that the Matroska demuxer only logs is not noticed until a frame fails.
void capture_libav_log();

}  // namespace sav
