#include "media/decode/key_frame_reader.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/interrupt.h"
#include "core/workers.h"
#include "media/decode/nal_units.h"
#include "media/decode/video_codec.h"
#include "media/decode/video_decoder.h"
#include "media/picture/picture_converter.h"

namespace sav {
namespace {

bool shows_damage(const Demuxer& demuxer, const AVPacket* packet) {
  if (demuxer.skipped_damage()) return true;
  return packet != nullptr &&
         ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0 || inspect_packet(*demuxer.stream().codecpar, *packet).damaged);
}

bool has_usable_key_frames(const MediaInfo& media, AVCodecID codec) {
  if (media.video.value().field_order != FieldOrder::kProgressive) return false;
  const AVCodecDescriptor* const kind = avcodec_descriptor_get(codec);
  return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC ||
         (kind != nullptr && (kind->props & AV_CODEC_PROP_INTRA_ONLY) != 0);
}

/// Decodes each packet as if it began the file, which also suits the key frame of an open group of pictures.
class LoneFrameDecoder {
 public:
  explicit LoneFrameDecoder(const Demuxer& demuxer) : demuxer_(demuxer), codec_(open_video_codec(demuxer, 1)) {}

  /// Nothing if it is damaged, or needs other frames after all.
  std::optional<Image> decode(const AVPacket& packet, ImageSize size) {
    const FramePtr picture = make_frame();
    int status = avcodec_send_packet(codec_.get(), &packet);
    if (status >= 0) status = avcodec_send_packet(codec_.get(), nullptr);
    if (status >= 0) status = avcodec_receive_frame(codec_.get(), picture.get());
    avcodec_flush_buffers(codec_.get());
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (status < 0 || picture->decode_error_flags != 0 || (picture->flags & AV_FRAME_FLAG_CORRUPT) != 0)
      return std::nullopt;
    apply_container(demuxer_, *picture);
    return converter_.to_image(*picture, size);
  }

 private:
  const Demuxer& demuxer_;
  CodecPtr codec_;
  PictureConverter converter_;
};

}  // namespace

class KeyFrameReader::State {
 public:
  State(const MediaInfo& media, const KeyFrameOptions& options) : options_(options), demuxer_(media) {
    finished_ = !has_usable_key_frames(media, select_video(demuxer_).codecpar->codec_id);
  }

  std::map<int64_t, Image> read_before(int64_t end) {
    while (!finished_ && (waiting_.empty() || waiting_.back().sample < end)) read_packet();
    const auto later = std::ranges::find_if(waiting_, [&](const Key& key) { return key.sample >= end; });
    std::map<int64_t, Image> images = decode({waiting_.begin(), later});
    waiting_.erase(waiting_.begin(), later);
    return damaged_ ? std::map<int64_t, Image>() : images;
  }

  [[nodiscard]] bool met_damage() const { return damaged_; }

 private:
  struct Key {
    int64_t sample = 0;
    Time distance{};  ///< From the sample's time.
    PacketPtr packet;
  };

  void read_packet() {
    PacketPtr packet = demuxer_.read();
    damaged_ = damaged_ || shows_damage(demuxer_, packet.get());
    finished_ = damaged_ || !packet;
    if (finished_ || packet->pts == AV_NOPTS_VALUE) return;
    if ((packet->flags & AV_PKT_FLAG_KEY) == 0) return;
    const bool is_hidden = (packet->flags & AV_PKT_FLAG_DISCARD) != 0;
    const Time due = to_time(packet->pts, demuxer_.stream().time_base);
    // Where an edit list hides the first key frame, only decoding tells which frame is the first to be displayed.
    if (!origin_) origin_ = is_hidden ? VideoDecoder(Demuxer(demuxer_.path()), 1).origin() : due;
    if (is_hidden) return;

    const Time time = due - *origin_;
    damaged_ = finished_ = time < std::exchange(last_time_, time);
    const int64_t sample = options_.rate.nearest_frame(time);
    Key key{sample, abs(time - options_.rate.time_of(sample)), std::move(packet)};
    if (waiting_.empty() || sample >= waiting_.back().sample + options_.step) {
      waiting_.push_back(std::move(key));
    } else if (sample == waiting_.back().sample && key.distance < waiting_.back().distance) {
      waiting_.back() = std::move(key);
    }
  }

  std::map<int64_t, Image> decode(std::span<const Key> keys) {
    std::vector<std::optional<Image>> images(keys.size());
    const int threads = std::min(options_.threads, static_cast<int>(keys.size()));
    while (std::ssize(decoders_) < threads) decoders_.emplace_back(demuxer_);
    std::atomic<size_t> next_decoder = 0, next = 0;
    const auto take_turns = [&] {
      LoneFrameDecoder& decoder = decoders_[next_decoder++];
      for (size_t i = next++; i < keys.size(); i = next++) {
        throw_if_interrupted();
        images[i] = decoder.decode(*keys[i].packet, options_.size);
      }
    };
    Workers(threads, take_turns, [&] { next = keys.size(); }).finish();
    std::map<int64_t, Image> by_sample;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (std::optional<Image>& image = images[i]) by_sample[keys[i].sample] = std::move(*image);
    }
    if (by_sample.size() < keys.size()) damaged_ = finished_ = true;
    return by_sample;
  }

  KeyFrameOptions options_;
  Demuxer demuxer_;
  std::vector<LoneFrameDecoder> decoders_;
  std::vector<Key> waiting_;  ///< Read and not yet given.
  std::optional<Time> origin_;
  Time last_time_{};

  bool finished_ = false;
  bool damaged_ = false;
};

KeyFrameReader::KeyFrameReader(const MediaInfo& media, const KeyFrameOptions& options)
    : state_(std::make_unique<State>(media, options)) {}

KeyFrameReader::~KeyFrameReader() = default;

std::map<int64_t, Image> KeyFrameReader::read_before(int64_t end) { return state_->read_before(end); }

bool KeyFrameReader::met_damage() const { return state_->met_damage(); }

bool has_damaged_packets(const MediaInfo& media) {
  Demuxer demuxer(media);
  select_video(demuxer);
  while (true) {
    const PacketPtr packet = demuxer.read();
    if (shows_damage(demuxer, packet.get())) return true;
    if (!packet) return false;
  }
}

}  // namespace sav
