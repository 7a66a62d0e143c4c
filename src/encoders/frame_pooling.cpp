#include "encoders/frame_pooling.h"

#include <algorithm>
#include <cmath>

#include <ATen/ATen.h>

#include "nn/transfer.h"

namespace sav {
namespace {

/// Half a level of 255: the gradients of a blank picture are noise, and must not count as detail.
constexpr double kNoiseFloor = 0.002;

at::Tensor mean_difference(const at::Tensor& luma, int64_t order) {
  return luma.diff(order, 1).abs().mean({1, 2}) + luma.diff(order, 2).abs().mean({1, 2});
}

}  // namespace

PictureMeasures measure_pictures(const at::Tensor& pixels, int64_t patch_pixels) {
  const auto channel = [&](int index) { return pixels.select(-1, index).to(at::kFloat); };
  const at::Tensor all = channel(0).mul_(0.2126 / 255).add_(channel(1), 0.7152 / 255).add_(channel(2), 0.0722 / 255);
  const at::Tensor luma = all.slice(0, 1);
  return {.brightness = luma.mean({1, 2}),
          .sharpness = mean_difference(luma, 2) / (mean_difference(luma, 1) + kNoiseFloor),
          .patch_change = at::avg_pool2d(all.diff(1, 0).abs(), {patch_pixels, patch_pixels}).flatten(1)};
}

// Raise the version when the same pixels would give other features.
std::string frame_feature_id(int patches) { return "frames-v1:patches=" + std::to_string(patches); }

FrameFeatures pool_tokens(const at::Tensor& tokens, const std::optional<PeopleHeads>& heads, const at::Tensor& pixels,
                          int64_t patch_pixels) {
  const PictureMeasures measures = measure_pictures(pixels, patch_pixels);
  const at::Tensor patches = tokens.slice(1, 1);

  // The small constant makes the subject of a frozen picture its plain mean.
  const at::Tensor energy = measures.patch_change.square() + 1e-8;
  const at::Tensor share = energy / energy.sum(1, /*keepdim=*/true);
  FrameFeatures features{.picture = at::cat({tokens.select(1, 0), patches.mean(1)}, 1).to(at::kCPU, at::kHalf),
                         .subject = share.unsqueeze(1).bmm(patches).squeeze(1).to(at::kCPU, at::kHalf),
                         .brightness = measures.brightness.cpu(),
                         .sharpness = measures.sharpness.cpu(),
                         .motion = std::get<0>(measures.patch_change.median(1)).cpu(),
                         .activity = measures.patch_change.amax(1).cpu()};
  if (heads) {
    features.people = heads->look(tokens, pixels.size(1) / patch_pixels, pixels.size(2) / patch_pixels).cpu();
    features.people_heads = heads->id();
  }
  return features;
}

FrameFeatures describe_frames(const FrameEncoder& encoder, const std::optional<PeopleHeads>& heads,
                              const at::Tensor& pixels) {
  const at::Tensor placed = upload(pixels, encoder.compute().device);
  return pool_tokens(encoder.tokens(placed.slice(0, 1)).to(at::kFloat), heads, placed, encoder.patch_pixels());
}

FrameFeatures describe_frames(const FrameEncoder& encoder, const std::optional<PeopleHeads>& heads,
                              const at::Tensor& pixels, BatchLimit& limit) {
  std::vector<FrameFeatures> parts;
  for (int64_t done = 0; done + 1 < pixels.size(0); done += parts.back().size()) {
    limit.fit([&](int64_t most) {
      parts.push_back(describe_frames(encoder, heads, pixels.slice(0, done, done + 1 + most)));
    });
  }
  return FrameFeatures::join(parts);
}

at::Tensor encode_frames(const FrameEncoder& encoder, const at::Tensor& pixels, BatchLimit& limit) {
  std::vector<at::Tensor> parts;
  for (int64_t done = 0; done < pixels.size(0); done += parts.back().size(0)) {
    limit.fit([&](int64_t most) {
      const at::Tensor placed = upload(pixels.slice(0, done, done + most), encoder.compute().device);
      parts.push_back(encoder.tokens(placed).to(at::kCPU, at::kFloat));
    });
  }
  return at::cat(parts);
}

FrameBatching frame_batching(const Compute& compute) {
  // Metal has one queue, which threads may not share, and its memory is the whole machine's.
  if (compute.device.is_mps()) return {32, 1};
  // On a CPU each core encodes batches of its own: a few frames fill the matrix kernels and stay in the core's cache,
  // and no core waits at a barrier for one that a decoder has taken. On a GPU, one thread's copies and launches overlap
  // the other's kernels.
  return compute.device.is_cpu() ? FrameBatching{4, cpu_threads()} : FrameBatching{128, 2};
}

ImageSize fit_to_patches(ImageSize picture, int patches, int patch_pixels) {
  const auto [shorter, longer] = std::minmax(picture.width, picture.height);
  const int across = std::max(1, static_cast<int>(std::lround(std::sqrt(1.0 * patches * shorter / longer))));
  const int short_side = std::min(across, patches / across) * patch_pixels;
  const int long_side = std::max(across, patches / across) * patch_pixels;
  return picture.width >= picture.height ? ImageSize{long_side, short_side} : ImageSize{short_side, long_side};
}

}  // namespace sav
