#include "media/render/proxy_copy.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "media/decode/video_codec.h"
#include "media/render/mp4_file.h"

namespace sav {
namespace {

constexpr AVRational kUnit{1, 90'000};
/// A browser plays several of these at once.
constexpr int kMostPixels = 1280 * 720;
/// How many frames a file may have beyond each end of its use, since a proxy's length differs a little.
constexpr int kMostOverhang = 10;

/// The pieces of one file. It has several where its clock drifts.
struct Use {
  const MediaInfo* media = nullptr;
  TimeSpan source;
  FrameSpan finished;
};

std::vector<Use> uses_of(const RenderPlan& plan) {
  std::vector<Use> uses;
  for (const RenderPiece& piece : plan.picture) {
    const Time end = piece.source_begin + plan.rate.time_of(piece.finished.length());
    const bool goes_on = !uses.empty() && uses.back().media->path == piece.media.path &&
                         abs(piece.source_begin - uses.back().source.end) < plan.rate.time_of(2);
    if (!goes_on) uses.push_back({&piece.media, {piece.source_begin, end}, piece.finished});
    uses.back().source.end = end;
    uses.back().finished.end = piece.finished.end;
  }
  return uses;
}

bool is_whole_and_plain(const Use& use, FrameRate rate) {
  const VideoInfo& video = use.media->video.value();
  return video.width * video.height <= kMostPixels && video.rotation == 0 && !video.hdr && !video.variable_rate &&
         video.field_order == FieldOrder::kProgressive && use.source.begin <= rate.time_of(kMostOverhang) &&
         use.media->duration - use.source.end <= rate.time_of(kMostOverhang);
}

bool have_same_plain_h264(const std::vector<Use>& uses) {
  std::vector<uint8_t> first;
  return std::ranges::all_of(uses, [&](const Use& use) {
    Demuxer demuxer(*use.media);
    const AVCodecParameters& codec = *select_video(demuxer).codecpar;
    const std::span<const uint8_t> parameters(codec.extradata, codec.extradata_size);
    if (first.empty()) first.assign(parameters.begin(), parameters.end());
    return demuxer.is("mov") && codec.codec_id == AV_CODEC_ID_H264 && std::ranges::equal(parameters, first) &&
           (codec.format == AV_PIX_FMT_YUV420P || codec.format == AV_PIX_FMT_YUVJ420P);
  });
}

/// Where a time of the file lies in the copy, in kUnit. Other frames need those beyond the ends, so they are squeezed
/// into the last quarter of a frame. The page shows the middles of frames, and never sees them.
int64_t place_of(Time time, const Use& use, FrameRate rate) {
  const auto length = static_cast<double>(use.finished.length());
  const double frame = length * to_seconds(time - use.source.begin) / to_seconds(use.source.length());
  const double inside = std::clamp(frame, 0.0, length - 0.25);
  return std::llround((use.finished.begin + inside + (frame - inside) / 100) / rate.fps() * kUnit.den);
}

}  // namespace

bool copy_picture(const RenderPlan& plan, const std::filesystem::path& out) {
  const std::vector<Use> uses = uses_of(plan);
  if (std::ranges::any_of(plan.picture, [](const RenderPiece& piece) { return piece.framing.rotation != 0; }) ||
      !std::ranges::all_of(uses, [&](const Use& use) { return is_whole_and_plain(use, plan.rate); }) ||
      !have_same_plain_h264(uses)) {
    return false;
  }
  Mp4File file(out);
  AVStream* const stream = allocated(avformat_new_stream(&file.format(), nullptr));
  int64_t last_dts = INT64_MIN;
  for (const Use& use : uses) {
    Demuxer demuxer(*use.media);
    const AVStream& source = select_video(demuxer);
    if (&use == &uses.front()) {
      check(avcodec_parameters_copy(stream->codecpar, source.codecpar), "set up an MP4 file");
      stream->codecpar->codec_tag = 0;
      stream->time_base = kUnit;
      file.begin();
    }
    const auto placed = [&](int64_t ticks) {
      return place_of(to_time(ticks, source.time_base) - demuxer.stated_start(), use, plan.rate);
    };
    while (const PacketPtr packet = demuxer.read()) {
      packet->dts = last_dts = std::max(placed(packet->dts), last_dts + 1);
      packet->pts = std::max(placed(packet->pts), packet->dts);
      packet->duration = av_rescale_q(packet->duration, source.time_base, kUnit);
      packet->flags &= ~AV_PKT_FLAG_DISCARD;
      file.write(*packet, *stream, kUnit);
    }
  }
  file.finish();
  return true;
}

}  // namespace sav
