#include "media/decode/damage_filter.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace sav {
namespace {

/// H.264 and HEVC reorder by at most this many frames.
constexpr size_t kMaxHeld = 16;
/// More than a decoder and all its threads hold.
constexpr size_t kPacketsKept = 256;

}  // namespace

void DamageFilter::note_gap() { breaks_.insert(packets_.empty() ? 1 : packets_.back().number + 1); }

void DamageFilter::note_packet(AVPacket& packet, bool disposable) {
  const Packet before = packets_.empty() ? Packet{} : packets_.back();
  const bool shown = (packet.flags & AV_PKT_FLAG_DISCARD) == 0;
  const bool corrupt = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
  Packet& noted = packets_.emplace_back(Packet{.number = before.number + 1,
                                               .pts = shown ? packet.pts : AV_NOPTS_VALUE,
                                               .key = (packet.flags & AV_PKT_FLAG_KEY) != 0,
                                               .disposable = disposable});
  noted.latest_pts = std::max(before.latest_pts, noted.pts);
  if (noted.key) {
    last_key_ = noted;
    last_key_.pts = packet.pts;
  }
  if (packet.pts != AV_NOPTS_VALUE && packet.pts < last_key_.pts) noted.leads_key = last_key_.number;
  packet.opaque = std::bit_cast<void*>(static_cast<intptr_t>(noted.number));
  // A parser gives out a frame when it sees the next, so the demuxer's mark may be meant for that one. Whole frames
  // may be missing too.
  if (std::exchange(next_is_suspect_, corrupt) || corrupt) {
    mark_damaged(noted);
    note_gap();
  }
  if (packets_.size() > kPacketsKept) packets_.pop_front();
}

void DamageFilter::note_failure(int packets_ago) {
  if (!packets_.empty()) mark_damaged(packet_numbered(std::max<int64_t>(packets_.back().number - packets_ago, 1)));
}

DamageFilter::Packet& DamageFilter::packet_numbered(int64_t number) {
  const int64_t index = number - packets_.front().number;
  return index >= 0 && index < std::ssize(packets_) ? packets_[index] : packets_.back();
}

void DamageFilter::mark_damaged(Packet& packet) {
  packet.damaged = true;
  if (packet.pts != AV_NOPTS_VALUE) lost_pts_.insert(packet.pts);
  // Nothing from a key frame on is predicted from the frames that lead it.
  if (!packet.disposable) breaks_.insert(packet.leads_key > 0 ? packet.leads_key : packet.number + 1);
}

void DamageFilter::push(FramePtr picture) {
  Packet& packet = packet_numbered(std::bit_cast<intptr_t>(picture->opaque));
  if (picture->decode_error_flags != 0 || (picture->flags & AV_FRAME_FLAG_CORRUPT) != 0) mark_damaged(packet);
  if (packet.key) key_number_ = packet.number;
  held_.push_back({std::move(picture), packet, key_number_});
}

bool DamageFilter::has_break(int64_t after, int64_t up_to) const {
  const auto next = breaks_.upper_bound(after);
  return next != breaks_.end() && *next <= up_to;
}

bool DamageFilter::is_settled(const Held& frame) const {
  const Held& newest = held_.back();
  return closed_ || held_.size() > kMaxHeld || newest.picture->pict_type != AV_PICTURE_TYPE_B ||
         (newest.packet.pts != AV_NOPTS_VALUE && newest.packet.pts >= frame.packet.latest_pts);
}

std::optional<IntactFrame> DamageFilter::pull() {
  while (!held_.empty() && is_settled(held_.front())) {
    Held frame = std::move(held_.front());
    held_.pop_front();
    const Packet& packet = frame.packet;
    if (packet.damaged || has_break(std::max<int64_t>(frame.key_number, 1), packet.number)) {
      dropped_ = true;
      continue;
    }
    const bool passes_lost = std::erase_if(lost_pts_, [&](int64_t pts) { return pts < packet.pts; }) > 0;
    const bool follows_damage =
        std::exchange(dropped_, false) || passes_lost || has_break(newest_given_, packet.number);
    newest_given_ = std::max(newest_given_, packet.number);
    return IntactFrame{std::move(frame.picture), follows_damage};
  }
  return std::nullopt;
}

}  // namespace sav
