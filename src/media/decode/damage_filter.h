#pragma once

#include <deque>
#include <optional>
#include <set>

#include "media/libav.h"

namespace sav {

struct IntactFrame {
  FramePtr picture;
  bool follows_damage = false;  ///< Frames were lost between the last intact one and this.
};

/// Follows packets through a video decoder, from a key frame on, and lets only intact frames out: those that are not
/// damaged, and are not predicted from a frame that is. The decoder needs AV_CODEC_FLAG_COPY_OPAQUE.
class DamageFilter {
 public:
  /// Packets have been lost before the next one.
  void note_gap();
  /// Numbers the packet that is sent next. No frame is predicted from a `disposable` one.
  void note_packet(AVPacket& packet, bool disposable);
  /// The packet that was sent `packets_ago` before the last is damaged.
  void note_failure(int packets_ago);

  /// Takes each frame that the decoder gives.
  void push(FramePtr picture);
  /// The decoder has given its last frame.
  void close() { closed_ = true; }
  [[nodiscard]] bool is_closed() const { return closed_; }
  /// A B-frame comes out only after the later frames that it is predicted from, since they may prove damaged.
  std::optional<IntactFrame> pull();

 private:
  /// Packets are numbered from 1, in decoding order.
  struct Packet {
    int64_t number = 0;
    int64_t pts = AV_NOPTS_VALUE;
    int64_t latest_pts = AV_NOPTS_VALUE;  ///< The highest pts of this packet and all before it.
    int64_t leads_key = 0;                ///< The number of the key frame that it follows, if it is displayed earlier.
    bool key = false, disposable = false, damaged = false;
  };
  struct Held {
    FramePtr picture;
    Packet packet;
    int64_t key_number = 0;  ///< The number of the last key frame displayed.
  };

  Packet& packet_numbered(int64_t number);
  void mark_damaged(Packet& packet);
  [[nodiscard]] bool has_break(int64_t after, int64_t up_to) const;
  [[nodiscard]] bool is_settled(const Held& frame) const;

  std::deque<Packet> packets_;
  Packet last_key_;
  bool next_is_suspect_ = false;
  std::set<int64_t> breaks_;    ///< From each of these packets on, the frames decoded earlier are of no use.
  std::set<int64_t> lost_pts_;  ///< The pts of damaged frames that the output has not reached yet.
  std::deque<Held> held_;
  int64_t key_number_ = 0;
  int64_t newest_given_ = 1;
  bool dropped_ = false;
  bool closed_ = false;
};

}  // namespace sav
