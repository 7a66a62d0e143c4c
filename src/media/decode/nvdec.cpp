#include "media/decode/nvdec.h"

#include <map>
#include <mutex>
#include <string>

#include <spdlog/spdlog.h>

extern "C" {
#include <libavutil/hwcontext.h>
}

namespace sav {
namespace {

/// Null if it cannot be opened. A context takes hundreds of MB of the GPU, so all decoders share one, to the end.
AVBufferRef* cuda_context(int gpu) {
  static std::mutex mutex;
  static std::map<int, AVBufferRef*> contexts;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = contexts.try_emplace(gpu, nullptr);
  if (!is_new) return entry->second;
  const int status =
      av_hwdevice_ctx_create(&entry->second, AV_HWDEVICE_TYPE_CUDA, std::to_string(gpu).c_str(), nullptr, 0);
  if (status < 0) spdlog::info("NVDEC is not available ({}), so the CPU decodes", libav_message(status));
  return entry->second;
}

}  // namespace

bool nvdec_available(int gpu) { return cuda_context(gpu) != nullptr; }

void try_enable_nvdec(AVCodecContext& codec, int gpu) {
  const AVCodecID id = codec.codec_id;
  if (id != AV_CODEC_ID_H264 && id != AV_CODEC_ID_HEVC && id != AV_CODEC_ID_VP9) return;
  AVBufferRef* const context = cuda_context(gpu);
  if (context == nullptr) return;
  codec.hw_device_ctx = allocated(av_buffer_ref(context));
  codec.extra_hw_frames = 3;  // A reader holds the frame on display and the next one.
}

void copy_to_host(FramePtr& frame) {
  if (frame->hw_frames_ctx == nullptr) return;
  FramePtr copy = make_frame();
  check(av_hwframe_transfer_data(copy.get(), frame.get(), 0), "copy a frame from the GPU");
  check(av_frame_copy_props(copy.get(), frame.get()), "copy a frame from the GPU");
  frame = std::move(copy);
}

}  // namespace sav
