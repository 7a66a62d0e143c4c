#include "media/decode/video_codec.h"

#include "core/fail.h"
#include "media/decode/nvdec.h"

namespace sav {
namespace {

constexpr int64_t kMaxPixels = 128'000'000;

/// The border that the container, as opposed to the codec, says to hide; null if there is none.
const AVPacketSideData* container_crop(const AVCodecParameters& codec) {
  return av_packet_side_data_get(codec.coded_side_data, codec.nb_coded_side_data, AV_PKT_DATA_FRAME_CROPPING);
}

}  // namespace

const AVStream& select_video(Demuxer& demuxer) {
  const AVStream* stream = demuxer.best_video();
  if (stream == nullptr) fail_in(demuxer.path(), "has no picture; name a video file");
  demuxer.select(*stream);
  return *stream;
}

CodecPtr open_video_codec(const Demuxer& demuxer, int threads, std::optional<int> gpu) {
  CodecPtr codec = demuxer.make_decoder();
  if (int64_t{codec->width} * codec->height > kMaxPixels) {
    fail_in(demuxer.path(), "its picture of {}x{} is over the limit of {} megapixels; scale it down", codec->width,
            codec->height, kMaxPixels / 1'000'000);
  }
  codec->max_pixels = 2 * kMaxPixels;  // For a size that changes; the decoder counts its padding too.
  codec->thread_count = threads;
  codec->flags |= AV_CODEC_FLAG_COPY_OPAQUE;
  // A frame on a GPU cannot be cropped.
  if (gpu && container_crop(*demuxer.stream().codecpar) == nullptr) try_enable_nvdec(*codec, *gpu);
  // Most decoders mark a frame that they patched up. These two have to be told to stop.
  if (codec->codec_id == AV_CODEC_ID_HEVC || codec->codec_id == AV_CODEC_ID_MJPEG) {
    codec->err_recognition |= AV_EF_EXPLODE;
  }
  if (const int status = avcodec_open2(codec.get(), nullptr, nullptr); status < 0) {
    fail_in(demuxer.path(), "its picture cannot be decoded ({}); convert it to H.264", libav_message(status));
  }
  return codec;
}

void apply_container(const Demuxer& demuxer, AVFrame& picture) {
  picture.time_base = demuxer.stream().time_base;
  picture.sample_aspect_ratio = av_guess_sample_aspect_ratio(&demuxer.format(), &demuxer.stream(), &picture);
  const AVPacketSideData* crop = container_crop(*demuxer.stream().codecpar);
  if (crop == nullptr || crop->size < 16) return;
  picture.crop_top = AV_RL32(crop->data);
  picture.crop_bottom = AV_RL32(crop->data + 4);
  picture.crop_left = AV_RL32(crop->data + 8);
  picture.crop_right = AV_RL32(crop->data + 12);
  av_frame_apply_cropping(&picture, AV_FRAME_CROP_UNALIGNED);  // A crop that does not fit leaves the picture whole.
}

}  // namespace sav
