#include "media/picture/picture_converter.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <tuple>

#include <fmt/format.h>

#include "media/picture/orientation.h"
#include "media/picture/tone_map.h"

namespace sav {
namespace {

constexpr size_t kGraphsKept = 8;

ScalerPtr make_scaler() {
  ScalerPtr scaler(allocated(sws_alloc_context()));
  scaler->flags = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;
  scaler->threads = 1;
  return scaler;
}

/// The frame's own matrix, or the one that players assume for a video of its size.
AVColorSpace matrix_of(const AVFrame& frame) {
  const AVColorSpace stated = frame.colorspace;
  if (stated != AVCOL_SPC_UNSPECIFIED && stated != AVCOL_SPC_RGB && sws_test_colorspace(stated, 0) != 0) return stated;
  if (is_hdr(frame)) return AVCOL_SPC_BT2020_NCL;
  return frame.width >= 1280 || frame.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

FramePtr scale(SwsContext& scaler, const AVFrame& source, ImageSize size, AVPixelFormat format) {
  FramePtr result = make_picture(size, format);
  check(sws_scale_frame(&scaler, result.get(), &source), "convert a picture");
  return result;
}

/// The largest even size of the shape of `picture` that fits in `box`.
ImageSize fit(ImageSize picture, ImageSize box) {
  const double zoom = std::min(1.0 * box.width / picture.width, 1.0 * box.height / picture.height);
  const auto even = [&](int length) { return 2 * std::max(1, static_cast<int>(std::lround(length * zoom / 2))); };
  return {even(picture.width), even(picture.height)};
}

/// A view of the pixels in `crop`, widened or narrowed to whole chroma samples.
FramePtr cropped(const AVFrame& frame, Crop crop) {
  const auto margins = [](double begin, double length, int whole) {
    const auto even = [&](double share) { return 2 * static_cast<int>(std::lround(share * whole / 2)); };
    const int kept = std::min(std::max(even(length), 2), whole),
              before = std::clamp(even(begin), 0, (whole - kept) / 2 * 2);
    return std::pair<size_t, size_t>(before, whole - kept - before);
  };
  FramePtr view(allocated(av_frame_clone(&frame)));
  view->colorspace = matrix_of(frame);  // It may depend on the whole picture's size.
  std::tie(view->crop_left, view->crop_right) = margins(crop.x, crop.width, frame.width);
  std::tie(view->crop_top, view->crop_bottom) = margins(crop.y, crop.height, frame.height);
  check(av_frame_apply_cropping(view.get(), AV_FRAME_CROP_UNALIGNED), "crop a picture");
  return view;
}

}  // namespace

FramePtr make_picture(ImageSize size, AVPixelFormat format) {
  FramePtr picture = make_frame();
  picture->width = size.width;
  picture->height = size.height;
  picture->format = format;
  const bool is_yuv = format == AV_PIX_FMT_YUV420P;
  picture->colorspace = is_yuv ? AVCOL_SPC_BT709 : AVCOL_SPC_RGB;
  picture->color_range = is_yuv ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
  picture->chroma_location = is_yuv ? AVCHROMA_LOC_LEFT : AVCHROMA_LOC_UNSPECIFIED;
  picture->color_primaries = AVCOL_PRI_BT709;
  picture->color_trc = AVCOL_TRC_BT709;
  check(av_frame_get_buffer(picture.get(), 0), "allocate a picture");
  return picture;
}

FramePtr for_scaler(const AVFrame& frame) {
  FramePtr view(allocated(av_frame_clone(&frame)));
  view->colorspace = matrix_of(frame);  // The scaler ignores it for RGB.
  view->color_primaries = AVCOL_PRI_BT709;
  view->color_trc = AVCOL_TRC_BT709;
  view->flags &= ~AV_FRAME_FLAG_INTERLACED;
  av_frame_side_data_free(&view->side_data, &view->nb_side_data);
  return view;
}

PictureConverter::PictureConverter() : scaler_(make_scaler()), tone_mapped_scaler_(make_scaler()) {}

FramePtr PictureConverter::convert(const AVFrame& frame, ImageSize size, AVPixelFormat format) {
  const FramePtr source = for_scaler(frame);
  if (!is_hdr(frame)) return scale(*scaler_, *source, size, format);
  const FramePtr sdr = filter(scale(*scaler_, *source, size, kToneMapFormat), tone_map_filters(frame.color_trc));
  return scale(*tone_mapped_scaler_, *sdr, size, format);
}

FramePtr PictureConverter::filter(FramePtr picture, const std::string& filters) {
  if (filters.empty()) return picture;
  for (auto& [known, graph] : graphs_) {
    if (known == filters && graph.accepts(*picture)) return graph.apply(*picture);
  }
  if (graphs_.size() == kGraphsKept) graphs_.pop_front();
  return graphs_.emplace_back(filters, FilterGraph(filters, *picture)).second.apply(*picture);
}

Image PictureConverter::to_image(const AVFrame& frame, ImageSize size) {
  if (size.width <= 0 || size.height <= 0) throw std::invalid_argument("an image needs a width and a height");
  const Orientation orientation = orientation_of(frame);
  const FramePtr rgb = filter(convert(frame, orientation.apply(size), AV_PIX_FMT_RGB24), orientation.filters());
  Image image{size, std::vector<uint8_t>(size_t{3} * size.width * size.height)};
  av_image_copy_plane(image.rgb.data(), 3 * size.width, rgb->data[0], rgb->linesize[0], 3 * size.width, size.height);
  return image;
}

FramePtr PictureConverter::to_video(const AVFrame& frame, ImageSize size, const Framing& framing) {
  const Orientation orientation = orientation_of(frame).turned(framing.rotation);
  if (framing.crop) {
    const FramePtr part = cropped(frame, orientation.stored_part(*framing.crop));
    return filter(convert(*part, orientation.apply(size), AV_PIX_FMT_YUV420P), orientation.filters());
  }
  const ImageSize inner = fit(Orientation{}.turned(framing.rotation).apply(display_size(frame)), size);
  std::string filters = orientation.filters();
  if (inner != size) filters += fmt::format("{}pad={}:{}:-1:-1", filters.empty() ? "" : ",", size.width, size.height);
  return filter(convert(frame, orientation.apply(inner), AV_PIX_FMT_YUV420P), filters);
}

FramePtr to_frame(const Image& image) {
  FramePtr frame = make_picture(image.size, AV_PIX_FMT_RGB24);
  const int row = 3 * image.size.width;
  av_image_copy_plane(frame->data[0], frame->linesize[0], image.rgb.data(), row, row, image.size.height);
  return frame;
}

}  // namespace sav
