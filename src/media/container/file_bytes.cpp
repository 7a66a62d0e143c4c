#include "media/container/file_bytes.h"

#include <algorithm>
#include <cstdio>

#include "core/fail.h"

namespace sav {
namespace {

constexpr int kBufferBytes = 32 << 10;

}  // namespace

FileBytes::FileBytes(std::vector<Part> parts) : parts_(std::move(parts)) {
  for (const Part& part : parts_) {
    AVIOContext* file = nullptr;
    const int status = avio_open(&file, ("file:" + part.path.string()).c_str(), AVIO_FLAG_READ | AVIO_FLAG_DIRECT);
    if (status < 0)
      fail_in(part.path, "cannot read it ({}); check the path and its permissions", libav_message(status));
    files_.emplace_back(file);
  }
  auto* buffer = static_cast<uint8_t*>(allocated(av_malloc(kBufferBytes)));
  io_ = avio_alloc_context(
      buffer, kBufferBytes, /*write_flag=*/0, this,
      [](void* self, uint8_t* bytes, int count) { return static_cast<FileBytes*>(self)->read(bytes, count); }, nullptr,
      [](void* self, int64_t offset, int whence) { return static_cast<FileBytes*>(self)->seek(offset, whence); });
  if (io_ == nullptr) {
    av_free(buffer);
    throw std::bad_alloc();
  }
}

FileBytes::~FileBytes() {
  av_free(io_->buffer);  // libav may have replaced the first one.
  avio_context_free(&io_);
}

void FileBytes::require_no_read_error() const {
  if (error_ == 0) return;
  fail_in(parts_[failed_part_].path, "cannot read it ({}); check the card or disk, and copy the file again",
          libav_message(error_));
}

int FileBytes::read(uint8_t* bytes, int count) {
  int64_t offset = position_;
  size_t part = 0;
  for (; part < parts_.size() && offset >= parts_[part].size; ++part) offset -= parts_[part].size;
  if (part == parts_.size()) return AVERROR_EOF;
  AVIOContext* file = files_[part].get();
  int64_t status = avio_tell(file) == offset ? 0 : avio_seek(file, offset, SEEK_SET);
  if (status >= 0)
    status = avio_read(file, bytes, static_cast<int>(std::min<int64_t>(count, parts_[part].size - offset)));
  if (status >= 0) {
    position_ += status;
  } else if (status != AVERROR_EOF) {
    error_ = static_cast<int>(status);
    failed_part_ = part;
  }
  return static_cast<int>(status);
}

int64_t FileBytes::seek(int64_t offset, int whence) {
  if (whence == AVSEEK_SIZE) {
    int64_t size = 0;
    for (const Part& part : parts_) size += part.size;
    return size;
  }
  if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0) return AVERROR(EINVAL);
  return position_ = offset;
}

}  // namespace sav
