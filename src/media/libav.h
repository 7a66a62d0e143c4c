#pragma once

// Private to this part: libav's headers, an owner for each of its handles, and its errors and log.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/base64.h>
#include <libavutil/imgutils.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libavutil/timecode.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include "sav/time.h"

namespace sav {

template <auto Free>
struct Freer {
  template <class T>
  void operator()(T* handle) const noexcept {
    Free(&handle);
  }
};

using CodecPtr = std::unique_ptr<AVCodecContext, Freer<avcodec_free_context>>;
using FilePtr = std::unique_ptr<AVIOContext, Freer<avio_closep>>;
using FramePtr = std::unique_ptr<AVFrame, Freer<av_frame_free>>;
using GraphPtr = std::unique_ptr<AVFilterGraph, Freer<avfilter_graph_free>>;
using InputPtr = std::unique_ptr<AVFormatContext, Freer<avformat_close_input>>;
using PacketPtr = std::unique_ptr<AVPacket, Freer<av_packet_free>>;
using ResamplerPtr = std::unique_ptr<SwrContext, Freer<swr_free>>;
using ScalerPtr = std::unique_ptr<SwsContext, Freer<sws_free_context>>;

/// Passes on the result of one of libav's allocators, which give null when memory runs out.
template <class T>
T* allocated(T* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

inline FramePtr make_frame() { return FramePtr(allocated(av_frame_alloc())); }
inline PacketPtr make_packet() { return PacketPtr(allocated(av_packet_alloc())); }

inline Time to_time(int64_t ticks, AVRational unit) { return Time(av_rescale_q(ticks, unit, AV_TIME_BASE_Q)); }
inline int64_t to_ticks(Time time, AVRational unit) { return av_rescale_q(time.count(), AV_TIME_BASE_Q, unit); }

/// When a packet is shown, or else when it is decoded. AV_NOPTS_VALUE if it states neither.
inline int64_t timestamp_of(const AVPacket& packet) { return packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts; }

inline bool is_interlaced(const AVFrame& frame) { return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0; }

std::string libav_message(int status);

/// For calls that no input should make fail: throws a SystemError, "cannot `action`", if `status` is negative.
int check(int status, std::string_view action);

/// How many errors demuxers have logged on this thread since capture_libav_log(). Some report damage in no other way.
int64_t demuxer_errors_logged();

}  // namespace sav
