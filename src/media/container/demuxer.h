#pragma once

#include <filesystem>

#include "media/container/file_bytes.h"
#include "media/container/truncation.h"
#include "media/libav.h"
#include "sav/media_info.h"

namespace sav {

/// The packets of one local file. Nothing that the file says can make it open another file or the network.
class Demuxer {
 public:
  /// Throws an Error for a file that is missing, is not media, or lacks its index.
  explicit Demuxer(std::filesystem::path path) : Demuxer(MediaInfo{.path = std::move(path)}) {}
  /// Reads on into MediaInfo::continued_in, as if the two were one file.
  explicit Demuxer(const MediaInfo& media);

  [[nodiscard]] const Truncation& truncation() const { return truncation_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] AVFormatContext& format() const { return *format_; }
  /// Whether `name` is one of libav's names for the container.
  [[nodiscard]] bool is(const char* name) const;
  [[nodiscard]] bool is_still() const;
  /// Whether a stream's index lists every packet.
  [[nodiscard]] bool has_full_index() const { return is("mov"); }

  /// An MPEG program stream stamps only some frames, and after a seek libav can guess the others wrongly.
  [[nodiscard]] bool seeks_exactly() const { return !is("mpeg"); }

  /// The default picture, or else the largest; null if there is none. Cover art does not count.
  [[nodiscard]] const AVStream* best_video() const;
  /// The default sound, or else the first, among those that can be decoded; null if there is none.
  [[nodiscard]] const AVStream* best_audio() const;

  /// Chooses the stream that read() and seek() work on.
  void select(const AVStream& stream);
  /// Valid until rewind().
  [[nodiscard]] AVStream& stream() const { return *format_->streams[selected_]; }
  /// When the header says that the selected stream starts, which for sound is after the codec's delay.
  [[nodiscard]] Time stated_start() const;
  /// A decoder set up for the selected stream, not yet opened.
  [[nodiscard]] CodecPtr make_decoder() const;

  /// Null at the end of the file. Steps over damage; a packet that has lost bytes may have AV_PKT_FLAG_CORRUPT.
  PacketPtr read();
  /// Whether the last read() stepped over damage, so that packets may be missing before what it gave.
  [[nodiscard]] bool skipped_damage() const { return skipped_damage_; }
  /// Moves near `stream_time`. Containers differ in where they land, so check what is read next.
  [[nodiscard]] bool seek(Time stream_time);
  /// Opens the file again, which is the only exact way back to the first packet in every container.
  void rewind();

 private:
  void open();

  std::filesystem::path path_, continued_in_;
  Truncation truncation_;
  std::unique_ptr<FileBytes> file_;
  InputPtr format_;
  int selected_ = -1;
  bool read_any_ = false;
  bool skipped_damage_ = false;
};

/// Whether it is sound, and FFmpeg can decode it.
bool is_readable_sound(const AVStream& stream);

}  // namespace sav
