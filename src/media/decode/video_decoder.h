#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "media/container/demuxer.h"
#include "media/decode/damage_filter.h"
#include "media/decode/nal_units.h"
#include "media/libav.h"

namespace sav {

struct DecodedFrame {
  FramePtr picture;             ///< As stored, and carrying its own orientation, pixel shape and colour tags.
  Time time{};                  ///< From the first displayed frame.
  bool follows_damage = false;  ///< Frames were lost between the one before and this.
};

/// Says whether the picture is needed at some moment of a span. An empty function needs every frame.
using FrameDemand = std::function<bool(TimeSpan)>;

/// Gives a file's intact frames in display order. Damage loses the frames up to the next clean key frame.
class VideoDecoder {
 public:
  /// `threads` is 0 for one per core. With `gpu`, frames may stay there until copy_to_host().
  VideoDecoder(Demuxer demuxer, int threads, std::optional<int> gpu = {});

  /// When the first displayed frame is due on the container's clock, which the file's other streams share.
  [[nodiscard]] Time origin() const { return origin_; }

  /// Nothing after the last frame. A frame that `demand` has no use for may be left out, and is then not decoded.
  /// Decoding runs ahead, so `demand` must also cover the frames that later calls will need.
  std::optional<DecodedFrame> next(const FrameDemand& demand = {});

  /// Whether seek() would reach `time`, which lies ahead, with less work than next().
  [[nodiscard]] bool seek_is_shorter(Time time) const;
  /// Makes next() continue from a frame at or before `time`, or from the first.
  void seek(Time time);

  /// Gives up the file, to callers that go on to read its packets.
  Demuxer release() && { return std::move(demuxer_); }

 private:
  void restart();
  void read_ahead();
  void send_packet(const FrameDemand& demand);
  [[nodiscard]] bool is_unneeded(const AVPacket& packet, const FrameDemand& demand) const;
  void note_failure(int status);
  std::optional<IntactFrame> receive(const FrameDemand& demand);
  DecodedFrame describe(IntactFrame frame);
  [[nodiscard]] Time time_of(int64_t ticks) const { return to_time(ticks - first_ticks_, unit_); }

  Demuxer demuxer_;
  CodecPtr codec_;
  AVRational unit_{};
  Time origin_{};
  int64_t first_ticks_ = 0;  ///< The first displayed frame's timestamp.
  bool can_skip_non_reference_ = false;
  bool may_skip_ = false;

  struct ReadPacket {
    PacketPtr packet;
    PacketInfo info;
    bool follows_gap = false;
  };

  /// The state that is reset when the file is opened and after each seek.
  struct Run {
    std::deque<ReadPacket> ahead;      ///< Read and not yet sent.
    std::deque<int64_t> recent_pts;    ///< Of the last displayed packets sent, and of those ahead.
    int64_t key_pts = AV_NOPTS_VALUE;  ///< Of the key frame that the run starts with.
    int64_t key_dts = AV_NOPTS_VALUE;
    int64_t first_shown_pts = AV_NOPTS_VALUE;
    int64_t latest_sent_pts = AV_NOPTS_VALUE;
    DamageFilter damage;
    int failures_in_a_row = 0;
    bool sent_all = false;
    int results_at_end = 0;  ///< Frames and failures since `sent_all`.
    bool found_key = false;
    bool read_all = false;
    bool gave_frame = false;
    std::optional<DecodedFrame> waiting;  ///< Decoded to see where the run starts.
    TimeSpan last_frame;
  } run_;
};

}  // namespace sav
