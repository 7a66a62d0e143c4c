#pragma once

#include <filesystem>
#include <memory>

#include "media/libav.h"

namespace sav {

/// Sets an option of one of libav's objects, or of its children.
void set_option(void* object, const char* name, const std::string& value);

/// An MP4 container that is being written, with its index in front. A failure to write is a SystemError.
class Mp4File {
 public:
  explicit Mp4File(std::filesystem::path path);

  /// Streams, chapters and tags are added to this before begin().
  [[nodiscard]] AVFormatContext& format() const { return *format_; }
  void begin();
  /// The packet's times are in `unit`.
  void write(AVPacket& packet, const AVStream& stream, AVRational unit);
  void finish();

 private:
  struct Closer {
    void operator()(AVFormatContext* format) const noexcept;
  };

  void check_written(int status) const;

  std::filesystem::path path_;
  std::unique_ptr<AVFormatContext, Closer> format_;
};

}  // namespace sav
