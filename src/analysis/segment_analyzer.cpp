#include "analysis/segment_analyzer.h"

#include <future>

#include <c10/core/GradMode.h>

#include "analysis/pixels.h"
#include "core/hash.h"
#include "core/interrupt.h"
#include "core/progress.h"
#include "cues/segment_cues.h"
#include "features/feature_store.h"
#include "nn/batch_limit.h"

namespace sav {
namespace {

constexpr int64_t kClipsAtOnce = 4;

/// Identifies weights by their values, not their file: they may come from a checkpoint or a model, tuned or not.
EncoderIdentity identity_of(const C3d& encoder) {
  std::string hashes;
  for (const auto& [name, parameter] : encoder.parameters()) {
    const at::Tensor values = parameter.detach().cpu().contiguous();
    hashes += hash_bytes({static_cast<const char*>(values.const_data_ptr()), values.nbytes()});
  }
  return {"C3D", "", hash_bytes(hashes), "c3d-v1"};
}

at::Tensor read_segment(VideoReader& reader, const MediaInfo& media, int64_t segment) {
  return read_frame_stack(reader, *media.video, Segments{media.duration}.span(segment), {C3d::kFrames, C3d::kSide});
}

}  // namespace

at::Tensor read_segment(const MediaInfo& media, int64_t segment) {
  VideoReader reader(media, {.threads = 1});
  return read_segment(reader, media, segment);
}

at::Tensor encode_segments(const C3d& encoder, const MediaInfo& media) {
  const c10::NoGradGuard no_grad;
  const int64_t count = Segments{media.duration}.count();
  VideoReader reader(media);
  const auto read_batch = [&](int64_t first) {
    std::vector<at::Tensor> clips;
    for (int64_t i = first; i < std::min(first + kClipsAtOnce, count); ++i)
      clips.push_back(read_segment(reader, media, i));
    return at::stack(clips);
  };
  std::vector<at::Tensor> features;
  std::future<at::Tensor> decoding = std::async(std::launch::async, read_batch, 0);
  for (int64_t next = kClipsAtOnce; decoding.valid(); next += kClipsAtOnce) {
    throw_if_interrupted();
    const at::Tensor pixels = decoding.get();
    if (next < count) decoding = std::async(std::launch::async, read_batch, next);
    within_gpu_memory("pass `device` cpu", [&] { features.push_back(encoder.features(pixels).cpu()); });
  }
  return at::cat(features);
}

SegmentAnalyzer::SegmentAnalyzer(AnalysisContext context, const std::optional<Weights>& c3d)
    : context_(std::move(context)) {
  if (c3d) {
    c3d_ = std::make_unique<C3d>(*c3d, context_.compute);
    identity_ = identity_of(*c3d_);
  } else {
    identity_ = frames_.emplace(context_).identity();
  }
}

std::vector<at::Tensor> SegmentAnalyzer::analyze(const std::vector<MediaInfo>& files) {
  std::vector<at::Tensor> features;
  if (frames_) {
    for (const FrameFeatures& frames : frames_->analyze(files)) {
      features.push_back(segment_features(frames, frames_->rate(), {files[features.size()].duration}));
    }
    return features;
  }
  const CacheFolder folder =
      feature_folder(context_.cache, "segments", identity_, {{"precision", context_.compute.precision()}});
  Progress progress("Analysing with C3D", std::ssize(files));
  for (const MediaInfo& media : files) {
    const auto encode = [&] { return to_arrays({{"fc6", encode_segments(*c3d_, media)}}); };
    features.push_back(to_tensors(folder.load_or_make(context_.cache.key_of(media.path), encode)).at("fc6"));
    progress.advance();
  }
  return features;
}

}  // namespace sav
