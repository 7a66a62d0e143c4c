#include "analysis/skimmer.h"

#include <algorithm>
#include <map>

#include <ATen/ATen.h>
#include <spdlog/spdlog.h>

#include "encoders/frame_pooling.h"
#include "features/people.h"
#include "media/decode/frame_sampler.h"
#include "media/decode/key_frame_reader.h"
#include "media/probe/card_proxy.h"
#include "nn/values.h"

namespace sav {
namespace {

constexpr FrameRate kSkimRate{2, 1};
// These three count samples.
constexpr int64_t kGlanceStep = 2;
constexpr int64_t kLongestGap = 3;
constexpr int64_t kChunk = 60;  ///< Its pictures and their tokens are held at once.

/// Where the features turn by more (1 - cosine) from one glance to the next, the camera may be swinging.
constexpr double kMuchChange = 0.2;
/// Brightness or sharpness that changes by this factor may be a fault, even if the features hardly change.
constexpr double kMuchFactor = 1.5;
/// Where no patch's luma changes by more, a fixed camera sees nothing but its own noise.
constexpr double kNoChange = 0.008;

/// As ViewClassifier::inputs(), from tokens [1 + patches, width].
double change_between(const at::Tensor& one, const at::Tensor& other) {
  const auto summary = [](const at::Tensor& tokens) {
    return unit_rows(at::stack({tokens[0], tokens.slice(0, 1).mean(0)}));
  };
  return 1 - (summary(one) * summary(other)).sum().item<double>() / 2;
}

/// The features of all the samples in `wanted`, from those of the rising `samples`, whose changes are since the one
/// before them. After the last, that one is held.
FrameFeatures interpolate_samples(const FrameFeatures& known, const std::vector<int64_t>& samples, FrameSpan wanted) {
  const at::Tensor places = at::tensor(samples), all = at::arange(wanted.begin, wanted.end).clamp_max(samples.back());
  const at::Tensor after = at::searchsorted(places, all), before = (after - 1).clamp_min(0);
  const at::Tensor gap = (places.take(after) - places.take(before)).clamp_min(1).to(at::kFloat);
  const at::Tensor weight = 1 - (places.take(after) - all) / gap;
  const auto between = [&](const at::Tensor& rows, const at::Tensor& share) {
    const at::Tensor values = rows.to(at::kFloat);
    return at::lerp(values.index_select(0, before), values.index_select(0, after), share).to(rows.dtype());
  };
  // A change grows more slowly than time does, since what has moved on no longer counts.
  const at::Tensor part = gap.rsqrt();
  FrameFeatures filled{.picture = between(known.picture, weight.unsqueeze(1)),
                       .subject = between(known.subject, weight.unsqueeze(1)),
                       .brightness = between(known.brightness, weight),
                       .sharpness = between(known.sharpness, weight),
                       .motion = known.motion.take(after) * part,
                       .activity = known.activity.take(after) * part,
                       .people_heads = known.people_heads};
  if (known.people.defined()) {
    // Nobody may be halfway between two places, so the nearer sample gives those.
    const at::Tensor is_place = at::arange(kPeopleColumns) >= kFirstPlaceColumn;
    filled.people = between(known.people, at::where(is_place, weight.round().unsqueeze(1), weight.unsqueeze(1)));
  }
  return filled;
}

class Skimmer {
 public:
  /// `source` is the file or its proxy.
  Skimmer(const MediaInfo& source, int64_t samples, const SkimOptions& options, const std::optional<PeopleHeads>& heads)
      : source_(source),
        samples_(samples),
        options_(options),
        heads_(heads),
        keys_(source, {kSkimRate, kGlanceStep, options.size, options.key_frame_threads}) {}

  std::optional<FrameFeatures> run(Progress& progress) {
    std::vector<FrameFeatures> chunks;
    for (int64_t done = 0, end = 0; done < samples_; done += chunks.back().size()) {
      end = std::min(end + kChunk, samples_);
      images_.merge(keys_.read_before(end));
      if (keys_.met_damage() || images_.empty()) return std::nullopt;
      encode_changed(glances_before(end));
      encode(closer_looks());
      if (reader_ && !reader_->damage().empty()) return std::nullopt;
      const int64_t last = tokens_.rbegin()->first;
      chunks.push_back(describe({done, end == samples_ ? end : last + 1}));
      progress.advance(chunks.back().size());
      // The next chunk begins with this one's last picture.
      images_.erase(images_.begin(), images_.find(last));
      tokens_.erase(tokens_.begin(), tokens_.find(last));
    }
    spdlog::debug("Skimmed {}: of {} samples, {} were encoded, and {} decoded between key frames",
                  source_.path.string(), samples_, encoded_, decoded_);
    return FrameFeatures::join(chunks);
  }

 private:
  void decode(int64_t sample) {
    if (images_.contains(sample)) return;
    if (!reader_)
      reader_.emplace(source_, VideoReaderOptions{.threads = options_.threads, .sampled_at = kSkimRate, .jumps = true});
    images_[sample] = reader_->image_at(kSkimRate.time_of(sample), options_.size);
    ++decoded_;
  }

  /// The samples to look at first. `images_` holds the key frames before `end`.
  std::vector<int64_t> glances_before(int64_t end) {
    std::vector<int64_t> glances;
    if (tokens_.empty()) decode(glances.emplace_back(0));
    for (int64_t last = tokens_.empty() ? 0 : tokens_.rbegin()->first;; last = glances.back()) {
      const auto key = images_.upper_bound(last);
      const bool is_key_near = key != images_.end() && key->first <= last + kLongestGap;
      if (!is_key_near && last + (end == samples_ ? kGlanceStep : kLongestGap) >= end) return glances;
      const int64_t next = glances.emplace_back(is_key_near ? key->first : last + kGlanceStep);
      // Far from a key frame, the samples on the way cost little now, and much if a closer look had to go back for
      // them.
      if (!is_key_near || is_far_from_key_) {
        for (int64_t sample = last + 1; sample <= next; ++sample) decode(sample);
      }
      is_far_from_key_ = !is_key_near;
    }
  }

  bool differ_much(int64_t one, int64_t other) {
    const PictureMeasures both = measure_pictures(pixels_of({one, one, other}), options_.patch_pixels);
    const auto jumps = [](const at::Tensor& pair) {
      return (pair.max() > kMuchFactor * pair.min() + 0.01).item<bool>();
    };
    return jumps(both.brightness) || jumps(both.sharpness) ||
           change_between(tokens_.at(one), tokens_.at(other)) > kMuchChange;
  }

  std::vector<int64_t> closer_looks() {
    std::vector<int64_t> looks;
    for (auto before = tokens_.begin(), after = std::next(before); after != tokens_.end(); before = after++) {
      if (!differ_much(before->first, after->first)) continue;
      for (int64_t sample = before->first + 1; sample < after->first; ++sample) decode(looks.emplace_back(sample));
    }
    return looks;
  }

  /// [samples, height, width, 3]
  at::Tensor pixels_of(const std::vector<int64_t>& samples) {
    std::vector<at::Tensor> frames(samples.size());
    std::ranges::transform(samples, frames.begin(), [&](int64_t sample) {
      return at::from_blob(images_.at(sample).rgb.data(), {options_.size.height, options_.size.width, 3}, at::kByte);
    });
    return at::stack(frames);
  }

  void encode(const std::vector<int64_t>& samples) {
    if (samples.empty()) return;
    const at::Tensor tokens = options_.encode(pixels_of(samples));
    for (int64_t row = 0; const int64_t sample : samples) tokens_[sample] = tokens[row++];
    encoded_ += std::ssize(samples);
  }

  /// A picture that has not changed since the last encoded one shares its tokens.
  void encode_changed(const std::vector<int64_t>& samples) {
    std::vector<int64_t> changed;
    std::map<int64_t, int64_t> same_as;
    for (const int64_t sample : samples) {
      const auto change = [&] {
        return measure_pictures(pixels_of({changed.back(), sample}), options_.patch_pixels)
            .patch_change.max()
            .item<double>();
      };
      if (changed.empty() || change() > kNoChange) changed.push_back(sample);
      same_as[sample] = changed.back();
    }
    encode(changed);
    for (const auto& [sample, encoded] : same_as) tokens_[sample] = tokens_.at(encoded);
  }

  FrameFeatures describe(FrameSpan wanted) {
    std::vector<int64_t> samples;
    std::vector<at::Tensor> tokens;
    for (const auto& [sample, of_sample] : tokens_) {
      samples.push_back(sample);
      tokens.push_back(of_sample);
    }
    const at::Tensor pixels = pixels_of(samples);
    // The first stands in for the frame before it.
    const FrameFeatures known =
        pool_tokens(at::stack(tokens), heads_, at::cat({pixels.slice(0, 0, 1), pixels}), options_.patch_pixels);
    return interpolate_samples(known, samples, wanted);
  }

  const MediaInfo& source_;
  int64_t samples_;
  const SkimOptions& options_;
  const std::optional<PeopleHeads>& heads_;
  KeyFrameReader keys_;
  std::optional<VideoReader> reader_;  ///< For the samples that are no key frames.
  std::map<int64_t, Image> images_;    ///< Both by sample.
  std::map<int64_t, at::Tensor> tokens_;
  bool is_far_from_key_ = false;  ///< Of the last glance.
  int64_t encoded_ = 0, decoded_ = 0;
};

}  // namespace

bool is_skimmed(const MediaInfo& media, const FrameOptions& options) {
  return options.skim && options.rate() == kSkimRate && media.video &&
         media.video->width * media.video->height >= 1280 * 720;
}

std::optional<FrameFeatures> skim(const MediaInfo& media, const SkimOptions& options,
                                  const std::optional<PeopleHeads>& heads, Progress& progress) {
  const std::optional<MediaInfo> proxy = find_card_proxy(media);
  if (proxy && has_damaged_packets(media)) return std::nullopt;
  return Skimmer(proxy ? *proxy : media, sample_count(media.duration, kSkimRate), options, heads).run(progress);
}

}  // namespace sav
