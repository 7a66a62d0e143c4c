#include "media/decode/video_decoder.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "media/decode/video_codec.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr size_t kPacketsAhead = 4;
/// H.264 and HEVC reorder by at most 16 frames.
constexpr size_t kPacketsRemembered = 16 + kPacketsAhead;
/// Longer than most groups of pictures, for containers whose key frames are not all known.
constexpr Time kLongJump = 5s;
/// Timestamps that slip back by less are repaired; more is a second recording joined to the first.
constexpr Time kMaxSlip = 500ms;
/// A decoder that fails this often without asking for a packet will get no further.
constexpr int kMaxFailures = 256;

bool has_flag(int flags, int flag) { return (flags & flag) != 0; }

}  // namespace

VideoDecoder::VideoDecoder(Demuxer demuxer, int threads, std::optional<int> gpu) : demuxer_(std::move(demuxer)) {
  const AVStream& stream = select_video(demuxer_);
  unit_ = stream.time_base;
  can_skip_non_reference_ = can_skip_non_reference(*stream.codecpar);
  codec_ = open_video_codec(demuxer_, threads, gpu);

  // Headers do not tell which frame is the first to be displayed: a recording may begin with undecodable ones.
  std::optional<IntactFrame> first = receive({});
  if (!first) fail_in(demuxer_.path(), "has no frame that can be decoded; copy or export it again");
  int64_t ticks = first->picture->best_effort_timestamp;
  // Damaged frames keep their time, since timecode and editing programs count them.
  if (first->follows_damage) ticks = run_.first_shown_pts != AV_NOPTS_VALUE ? run_.first_shown_pts : run_.key_dts;
  if (ticks != AV_NOPTS_VALUE) first_ticks_ = ticks;
  // AVI has decoding times only, and a frame gets that of the later packet which pushed it out.
  const bool delayed = run_.key_pts == AV_NOPTS_VALUE && run_.key_dts != AV_NOPTS_VALUE;
  origin_ = to_time(delayed ? run_.key_dts : first_ticks_, unit_);
  may_skip_ = can_skip_non_reference_;
  run_.waiting = describe(std::move(*first));
}

std::optional<DecodedFrame> VideoDecoder::next(const FrameDemand& demand) {
  if (run_.waiting) return std::exchange(run_.waiting, std::nullopt);
  std::optional<IntactFrame> frame = receive(demand);
  if (!frame) return std::nullopt;
  return describe(std::move(*frame));
}

bool VideoDecoder::seek_is_shorter(Time time) const {
  if (run_.ahead.empty() || !demuxer_.seeks_exactly()) return false;
  if (!demuxer_.has_full_index()) return time - run_.last_frame.begin > kLongJump;
  // The index has decoding times, so a key frame just before `time` in it may be displayed after `time`.
  const Time latest = time - (codec_->has_b_frames + 1) * run_.last_frame.length();
  const AVIndexEntry* key = avformat_index_get_entry_from_timestamp(
      &demuxer_.stream(), first_ticks_ + to_ticks(latest, unit_), AVSEEK_FLAG_BACKWARD);
  return key != nullptr && key->timestamp > run_.ahead.back().packet->dts;
}

void VideoDecoder::seek(Time time) {
  // Demuxers may land late, as in MPEG-TS and open groups of pictures, so aim earlier until one does not.
  for (Time margin = 0s; margin < time; margin = 2 * margin + 500ms) {
    if (!demuxer_.seeks_exactly() || !demuxer_.seek(origin_ + time - margin)) break;
    restart();
    std::optional<IntactFrame> frame = receive({});
    if (!frame || frame->picture->best_effort_timestamp == AV_NOPTS_VALUE) continue;
    run_.waiting = describe(std::move(*frame));
    if (run_.waiting->time <= time) return;
  }
  demuxer_.rewind();
  restart();
}

void VideoDecoder::restart() {
  avcodec_flush_buffers(codec_.get());
  run_ = {};
}

void VideoDecoder::read_ahead() {
  while (!run_.read_all && run_.ahead.size() <= kPacketsAhead) {
    PacketPtr packet = demuxer_.read();
    run_.read_all = !packet;
    if (!packet) return;
    if (!run_.found_key) {
      if (!has_flag(packet->flags, AV_PKT_FLAG_KEY)) continue;
      run_.found_key = true;
      run_.key_pts = packet->pts;
      run_.key_dts = packet->dts;
    }
    if (packet->pts != AV_NOPTS_VALUE) {
      // What is displayed just before the first key frame refers to frames that were not read.
      const bool leads_key = packet->pts < run_.key_pts && !run_.gave_frame;
      if (leads_key) packet->flags |= AV_PKT_FLAG_DISCARD;
      if (!has_flag(packet->flags, AV_PKT_FLAG_DISCARD)) {
        run_.recent_pts.push_back(packet->pts);
        if (run_.first_shown_pts == AV_NOPTS_VALUE) run_.first_shown_pts = packet->pts;
      }
      if (run_.recent_pts.size() > kPacketsRemembered) run_.recent_pts.pop_front();
    }
    const PacketInfo info = inspect_packet(*demuxer_.stream().codecpar, *packet);
    // Damage at a packet's start usually also covers the end of the packet before, which may still decode.
    const bool damages_previous =
        demuxer_.skipped_damage() || (info.lacks_start && !has_flag(packet->flags, AV_PKT_FLAG_CORRUPT));
    if (damages_previous && !run_.ahead.empty()) run_.ahead.back().info.damaged = true;
    run_.ahead.push_back({std::move(packet), info, demuxer_.skipped_damage()});
  }
}

bool VideoDecoder::is_unneeded(const AVPacket& packet, const FrameDemand& demand) const {
  if (!demand || !may_skip_ || packet.pts == AV_NOPTS_VALUE) return false;
  // Only a packet whose timestamp is out of order proves that the timestamps are display times.
  if (packet.pts >= run_.latest_sent_pts) return false;
  int64_t replaced_at = run_.latest_sent_pts;
  for (const int64_t pts : run_.recent_pts) {
    if (pts > packet.pts) replaced_at = std::min(replaced_at, pts);
  }
  return !demand({time_of(packet.pts), time_of(replaced_at)});
}

void VideoDecoder::send_packet(const FrameDemand& demand) {
  read_ahead();
  PacketPtr packet;  // None tells the decoder to give up the frames that it holds.
  if (!run_.ahead.empty()) {
    ReadPacket& next = run_.ahead.front();
    packet = std::move(next.packet);
    if (next.follows_gap) run_.damage.note_gap();
    run_.damage.note_packet(*packet, can_skip_non_reference_ && next.info.non_reference);
    if (next.info.damaged) run_.damage.note_failure(0);
    run_.ahead.pop_front();
    codec_->skip_frame = is_unneeded(*packet, demand) ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    if (!has_flag(packet->flags, AV_PKT_FLAG_DISCARD)) {
      run_.latest_sent_pts = std::max(run_.latest_sent_pts, packet->pts);
    }
  }
  run_.sent_all = !packet;
  run_.failures_in_a_row = 0;
  const int status = avcodec_send_packet(codec_.get(), packet.get());
  if (status == AVERROR_EOF) {
    run_.damage.close();
  } else if (status < 0) {
    note_failure(status);
  }
}

void VideoDecoder::note_failure(int status) {
  if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
  // Each further thread makes a packet's result come one packet later, until the threads are drained.
  const int late = (codec_->active_thread_type & FF_THREAD_FRAME) != 0 ? codec_->thread_count - 1 : 0;
  run_.damage.note_failure(run_.sent_all ? std::max(late - 1 - run_.results_at_end, 0) : late);
  if (++run_.failures_in_a_row > kMaxFailures) run_.damage.close();
}

std::optional<IntactFrame> VideoDecoder::receive(const FrameDemand& demand) {
  while (true) {
    std::optional<IntactFrame> whole = run_.damage.pull();
    if (whole || run_.damage.is_closed()) return whole;
    FramePtr picture = make_frame();
    const int status = avcodec_receive_frame(codec_.get(), picture.get());
    if (status >= 0) {
      run_.damage.push(std::move(picture));
    } else if (status == AVERROR(EAGAIN)) {
      send_packet(demand);
    } else if (status == AVERROR_EOF) {
      run_.damage.close();
    } else {
      note_failure(status);
    }
    if (run_.sent_all && status != AVERROR(EAGAIN)) ++run_.results_at_end;
  }
}

DecodedFrame VideoDecoder::describe(IntactFrame frame) {
  FramePtr picture = std::move(frame.picture);
  // The two fields of an interlaced frame may be packets of their own, and deinterlacing needs the frames around it.
  if (is_interlaced(*picture)) may_skip_ = false;
  const int64_t ticks = picture->best_effort_timestamp;
  Time time = ticks != AV_NOPTS_VALUE ? time_of(ticks) : run_.last_frame.end;
  if (run_.gave_frame) {
    if (time < run_.last_frame.begin - kMaxSlip) {
      fail_in(demuxer_.path(), "its clock jumps back at {}, as in recordings joined end to end; use the separate files",
              format_time(run_.last_frame.begin));
    }
    time = std::max(time, run_.last_frame.begin);
  }
  run_.gave_frame = true;
  run_.last_frame = {time, time + to_time(picture->duration, unit_)};

  apply_container(demuxer_, *picture);
  return {std::move(picture), time, frame.follows_damage};
}

}  // namespace sav
