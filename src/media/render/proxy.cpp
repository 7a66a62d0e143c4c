#include "media/render/proxy.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "media/decode/video_reader.h"
#include "media/probe/card_proxy.h"
#include "media/render/mp4_writer.h"
#include "media/render/proxy_copy.h"

namespace sav {
namespace {

/// Puts each file's proxy on the card in its place. Gives whether they all have one.
bool use_card_proxies(RenderPlan& plan) {
  std::map<std::filesystem::path, std::optional<MediaInfo>> proxies;
  for (RenderPiece& piece : plan.picture) {
    const auto [found, is_new] = proxies.try_emplace(piece.media.path);
    std::optional<MediaInfo>& proxy = found->second;
    if (is_new) proxy = find_card_proxy(piece.media);
    if (proxy) piece.media = *proxy;
  }
  return std::ranges::all_of(proxies, [](const auto& entry) { return entry.second.has_value(); });
}

}  // namespace

void render_picture_proxy(RenderPlan plan, int decoder_threads, const std::filesystem::path& out,
                          const FrameDone& frame_done) {
  if (use_card_proxies(plan) && copy_picture(plan, out)) {
    for (int64_t frame = 0; frame < plan.picture.back().finished.end; ++frame) frame_done();
    return;
  }
  Mp4Writer writer(out, {.rate = plan.rate, .size = plan.size, .use = Mp4Use::kProxyPicture});
  std::optional<VideoReader> reader;
  std::filesystem::path open;
  for (const RenderPiece& piece : plan.picture) {
    if (piece.media.path != open) {
      reader.emplace(piece.media, VideoReaderOptions{.threads = decoder_threads, .sampled_at = plan.rate});
      open = piece.media.path;
    }
    const int64_t first = plan.rate.nearest_frame(piece.source_begin);
    for (int64_t i = 0; i < piece.finished.length(); ++i) {
      writer.write_frame(reader->frame_at(plan.rate.time_of(first + i)), piece.framing);
      frame_done();
    }
  }
  writer.finish();
}

std::vector<float> render_sound_proxy(const RenderPlan& plan, const std::filesystem::path& out,
                                      const FrameDone& frame_done) {
  Mp4Writer writer(out, {.rate = plan.rate, .channels = 1, .use = Mp4Use::kProxySound});
  std::vector<float> peaks;
  std::vector<float> samples;
  SoundMixer mixer(plan.sound, {kMp4SampleRate, 1});
  const SoundSource sound = with_limiter(mixer, 1);
  for (int64_t frame = 0; frame < plan.picture.back().finished.end; ++frame) {
    samples.resize(samples_in(frame + 1, plan.rate) - samples_in(frame, plan.rate));
    sound(samples);
    writer.write_sound(samples);
    float& peak = peaks.emplace_back(0);
    for (const float sample : samples) peak = std::max(peak, std::abs(sample));
    frame_done();
  }
  writer.finish();
  return peaks;
}

}  // namespace sav
