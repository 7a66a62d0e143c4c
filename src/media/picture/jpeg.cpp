#include "media/picture/jpeg.h"

#include "media/picture/picture_converter.h"

namespace sav {
namespace {

constexpr int kQuantiser = 5;  // 2 is the finest, and 31 the coarsest.

}  // namespace

std::string to_jpeg(const Image& image) {
  const FramePtr yuv = make_picture(image.size, AV_PIX_FMT_YUV420P);
  yuv->colorspace = AVCOL_SPC_BT470BG;
  yuv->color_range = AVCOL_RANGE_JPEG;
  yuv->chroma_location = AVCHROMA_LOC_CENTER;
  yuv->quality = kQuantiser * FF_QP2LAMBDA;
  const ScalerPtr scaler(allocated(sws_alloc_context()));
  scaler->threads = 1;
  check(sws_scale_frame(scaler.get(), yuv.get(), to_frame(image).get()), "convert a thumbnail");

  const CodecPtr codec(allocated(avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_MJPEG))));
  codec->width = yuv->width;
  codec->height = yuv->height;
  codec->pix_fmt = AV_PIX_FMT_YUV420P;
  codec->color_range = AVCOL_RANGE_JPEG;
  codec->time_base = {1, 1};
  codec->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
  check(avcodec_open2(codec.get(), nullptr, nullptr), "open the JPEG encoder");
  const PacketPtr packet = make_packet();
  check(avcodec_send_frame(codec.get(), yuv.get()), "encode a thumbnail");
  check(avcodec_receive_packet(codec.get(), packet.get()), "encode a thumbnail");
  return {packet->data, packet->data + packet->size};
}

std::string data_url(std::string_view media_type, std::string_view bytes) {
  std::string text(AV_BASE64_SIZE(bytes.size()), '\0');
  av_base64_encode(text.data(), static_cast<int>(text.size()), reinterpret_cast<const uint8_t*>(bytes.data()),
                   static_cast<int>(bytes.size()));
  text.pop_back();
  return "data:" + std::string(media_type) + ";base64," + text;
}

}  // namespace sav
