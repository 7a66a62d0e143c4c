#include "train/highlight_task.h"

#include <random>

#include <ATen/ATen.h>
#include <ATen/core/Tensor.h>

#include "core/workers.h"
#include "nn/transfer.h"
#include "nn/values.h"

namespace sav {
namespace {

// Each takes matrices with a row for each segment, and gives one number.

/// The mean of max(0, margin + d(anchor, positive) - d(anchor, negative)), where d is 1 - cosine.
at::Tensor triplet_loss(const at::Tensor& anchors, const at::Tensor& positives, const at::Tensor& negatives,
                        double margin) {
  return (margin + (unit_rows(anchors) * (unit_rows(negatives) - unit_rows(positives))).sum(-1)).relu().mean();
}

/// The triplet loss of each unlabelled row, with the nearest labelled row as its positive and the farthest as its
/// negative.
at::Tensor pseudo_triplet_loss(const at::Tensor& unlabelled, const at::Tensor& labelled, double margin) {
  const at::Tensor cosines = unit_rows(unlabelled).mm(unit_rows(labelled).t());
  return (margin + cosines.amin(1) - cosines.amax(1)).relu().mean();
}

/// The mean square of the entries of ownᵀ·shared, once each is centred on its mean row and its rows have length 1.
at::Tensor difference_loss(const at::Tensor& own, const at::Tensor& shared) {
  return unit_rows(own - own.mean(0)).t().mm(unit_rows(shared - shared.mean(0))).square().mean();
}

constexpr const char* kTunedScope = "c3d.";

std::string key_of(View view, const char* suffix = "") { return std::string(to_string(view)) + suffix; }

at::Tensor draw_chance(size_t rows, std::mt19937_64& random) {
  std::vector<int64_t> dropout_keys(rows);
  for (int64_t& number : dropout_keys) number = static_cast<int64_t>(random() >> 1);
  return at::tensor(dropout_keys);
}

}  // namespace

HighlightTask::HighlightTask(const HighlightModel& model, const std::vector<SegmentedVideo>& videos,
                             HighlightTaskOptions options)
    : model_(model), videos_(videos), options_(std::move(options)), parameters_(model.parameters()) {
  for (size_t index = 0; index < videos.size(); ++index) {
    const SegmentedVideo& video = videos[index];
    Domain& domain = domains_[video.view];
    for (int64_t segment = 0; segment < video.features.size(0); ++segment) {
      if (video.highlights.empty()) {
        domain.unlabelled.push_back({index, segment});
      } else {
        (video.highlights[segment] ? domain.highlights : domain.others).push_back({index, segment});
      }
    }
  }
}

double HighlightTask::rate_scale(const std::string& parameter) const {
  return HighlightModel::is_of_head(parameter) ? options_.head_rate_scale : 1;
}

EmbeddingTask::EmbeddingTask(const HighlightModel& model, const std::vector<SegmentedVideo>& videos,
                             HighlightTaskOptions options, const EmbeddingLossOptions& losses,
                             std::optional<EncoderTuning> tuning)
    : HighlightTask(model, videos, std::move(options)), losses_(losses), tuning_(std::move(tuning)) {
  if (!tuning_) return;
  for (const auto& [name, tensor] : tuning_->encoder.parameters()) parameters_[kTunedScope + name] = tensor;
}

double EmbeddingTask::rate_scale(const std::string& parameter) const {
  return tuning_ && parameter.starts_with(kTunedScope) ? tuning_->rate_scale : HighlightTask::rate_scale(parameter);
}

at::Tensor EmbeddingTask::rows_of(const std::vector<Place>& places) const {
  std::vector<at::Tensor> rows(places.size());
  if (tuning_) {
    for_each_index(rows.size(), [&](size_t i) { rows[i] = tuning_->pixels(places[i].video, places[i].segment); });
  } else {
    std::ranges::transform(places, rows.begin(),
                           [&](Place place) { return videos_[place.video].features[place.segment]; });
  }
  return at::stack(rows);
}

TensorMap EmbeddingTask::draw(std::span<const uint64_t> seeds, int64_t step) const {
  std::mt19937_64 random(seeds.front());
  TensorMap batch;
  for (const auto& [view, domain] : domains_) {
    std::vector<Place> places;
    for (const std::vector<Place>* pool :
         {&domain.highlights, &domain.highlights, &domain.others, &domain.unlabelled}) {
      if (pool->empty() || (pool == &domain.unlabelled && step < losses_.unlabelled_after)) continue;
      for (int i = 0; i < options_.batch; ++i) places.push_back((*pool)[random() % pool->size()]);
    }
    if (places.empty()) continue;
    batch[key_of(view)] = rows_of(places);
    batch[key_of(view, ".dropout_keys")] = draw_chance(places.size(), random);
  }
  return batch;
}

TensorMap EmbeddingTask::terms(const TensorMap& samples) const {
  const int64_t sets = options_.batch;
  const at::Tensor zero = model_.parameters().begin()->second.new_zeros({});
  TensorMap terms{{"reconstruction", zero}, {"difference", zero}, {"pseudo_triplet", zero}};
  std::vector<at::Tensor> shared, labelled, unlabelled, logits;  // By view; the first is [3, sets, width].
  for (const auto& [view, domain] : domains_) {
    if (!samples.contains(key_of(view))) continue;
    const at::Tensor& rows = samples.at(key_of(view));
    const at::Tensor inputs = model_.standardized(tuning_ ? tuning_->encoder.features(rows) : rows);
    const at::Tensor dropout_keys = upload(samples.at(key_of(view, ".dropout_keys")), inputs.device());
    const DomainEmbedding embedding = model_.embed(inputs, view, dropout_keys);
    const at::Tensor joined = embedding.joined();
    // A tuned encoder must not make its features easier to reconstruct.
    terms["reconstruction"] = terms["reconstruction"] + at::mse_loss(model_.decode(joined), inputs.detach());
    terms["difference"] = terms["difference"] + difference_loss(embedding.own, embedding.shared);

    const int64_t with_labels = domain.highlights.empty() ? 0 : 3 * sets;
    if (joined.size(0) > with_labels) unlabelled.push_back(joined.slice(0, with_labels));
    if (with_labels == 0) continue;
    labelled.push_back(joined.slice(0, 0, with_labels));
    shared.push_back(embedding.shared.slice(0, 0, with_labels).unflatten(0, {3, sets}));
    // The positives and the negatives, so that both classes weigh the same.
    logits.push_back(model_.logits(joined.slice(0, sets, with_labels), 1, dropout_keys.slice(0, sets, with_labels)));
  }
  // Broadcast over the view of the anchor, of the positive and of the negative: within and across domains.
  const std::vector<at::Tensor> roles = at::stack(shared, 1).unbind();
  terms["triplet"] = triplet_loss(roles[0].unsqueeze(1).unsqueeze(1), roles[1].unsqueeze(1), roles[2], losses_.margin);
  if (!unlabelled.empty()) {
    terms["pseudo_triplet"] = pseudo_triplet_loss(at::cat(unlabelled), at::cat(labelled), losses_.margin);
  }
  const at::Tensor targets = (at::arange(2 * sets, zero.device()) < sets).to(at::kLong).repeat({std::ssize(logits)});
  terms["classification"] = at::cross_entropy_loss(at::cat(logits), targets);
  return terms;
}

at::Tensor EmbeddingTask::loss(const TensorMap& samples) const {
  const TensorMap term = terms(samples);
  return term.at("triplet") + term.at("pseudo_triplet") + losses_.reconstruction * term.at("reconstruction") +
         losses_.difference * term.at("difference") + losses_.classification * term.at("classification");
}

TensorMap SequenceTask::draw(std::span<const uint64_t> seeds, int64_t step) const {
  std::mt19937_64 random(seeds.front());
  std::vector<View> views;
  for (const auto& [view, domain] : domains_) {
    if (!domain.others.empty()) views.push_back(view);
  }
  std::map<View, std::vector<Place>> middles;
  for (int i = 0; i < options_.batch; ++i) {
    const View view = views[(step + i) % views.size()];
    const Domain& domain = domains_.at(view);
    const size_t index = random() % (domain.highlights.size() + domain.others.size());
    middles[view].push_back(index < domain.others.size() ? domain.others[index]
                                                         : domain.highlights[index - domain.others.size()]);
  }
  TensorMap batch;
  for (const auto& [view, places] : middles) {
    int64_t length = model_.shape().sequence;
    for (const Place place : places) length = std::min(length, videos_[place.video].features.size(0));
    std::vector<at::Tensor> runs;
    std::vector<int64_t> targets;
    for (const Place place : places) {
      const SegmentedVideo& video = videos_[place.video];
      const int64_t first = std::clamp<int64_t>(place.segment - length / 2, 0, video.features.size(0) - length);
      runs.push_back(video.features.narrow(0, first, length));
      targets.insert(targets.end(), video.highlights.begin() + first, video.highlights.begin() + first + length);
    }
    batch[key_of(view)] = at::stack(runs);
    batch[key_of(view, ".target")] = at::tensor(targets);
    batch[key_of(view, ".dropout_keys")] = draw_chance(targets.size(), random);
  }
  return batch;
}

at::Tensor SequenceTask::loss(const TensorMap& samples) const {
  std::vector<at::Tensor> logits, targets;
  for (const auto& [view, domain] : domains_) {
    if (!samples.contains(key_of(view))) continue;
    const at::Tensor& runs = samples.at(key_of(view));
    const at::Tensor inputs = model_.standardized(runs.flatten(0, 1));
    const at::Tensor dropout_keys = upload(samples.at(key_of(view, ".dropout_keys")), inputs.device());
    logits.push_back(model_.logits(model_.embed(inputs, view, dropout_keys).joined(), runs.size(0), dropout_keys));
    targets.push_back(upload(samples.at(key_of(view, ".target")), inputs.device()));
  }
  return at::cross_entropy_loss(at::cat(logits), at::cat(targets));
}

}  // namespace sav
