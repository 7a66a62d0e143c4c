#include "analysis/clip_embedder.h"

#include <algorithm>

#include "analysis/pixels.h"

namespace sav {
namespace {

constexpr size_t kBatch = 32;

/// Neighbouring samples share most of their frames and sentences, so each is embedded once, in sorted order.
template <class Item, class Embed>
at::Tensor embed_distinct(std::span<const Item> items, const Embed& embed) {
  std::vector<Item> distinct(items.begin(), items.end());
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  std::vector<int64_t> rows(items.size());
  std::ranges::transform(items, rows.begin(),
                         [&](const Item& item) { return std::ranges::lower_bound(distinct, item) - distinct.begin(); });
  return embed(distinct).index_select(0, at::tensor(rows));
}

/// Refuses another kind of model before its weights are fetched.
Pretrained fetch_clip(const std::string& name_or_folder) {
  Pretrained model(name_or_folder);
  model.config().require("model_type", "clip");
  return model;
}

}  // namespace

CLIPEmbedder::CLIPEmbedder(const std::string& name_or_folder, const Compute& compute, const Cache& cache)
    : model_(fetch_clip(name_or_folder)),
      tokenizer_(model_.tokenizer()),
      encoder_(model_.config(), model_.weights(), compute),
      identity_(model_.identity(cache, "clip-v1")) {}

at::Tensor CLIPEmbedder::frames(const Shoot& shoot, std::span<const CameraTime> frames) const {
  return embed_distinct(frames, [&](const std::vector<CameraTime>& distinct) {
    std::vector<at::Tensor> batch, rows;
    read_frames(shoot, distinct, encoder_.side_pixels(), [&](const Image& image) {
      if (batch.size() == kBatch) rows.push_back(encoder_.pictures(at::stack(std::exchange(batch, {}))));
      batch.push_back(square_of(image));
    });
    rows.push_back(encoder_.pictures(at::stack(batch)));
    return at::cat(rows);
  });
}

at::Tensor CLIPEmbedder::sentences(std::span<const std::string> sentences) const {
  return embed_distinct(sentences, [&](const std::vector<std::string>& distinct) {
    std::vector<std::vector<int64_t>> batch;
    std::vector<at::Tensor> rows;
    for (const std::string& sentence : distinct) {
      if (batch.size() == kBatch) rows.push_back(encoder_.texts(std::exchange(batch, {})));
      batch.push_back(tokenizer_->encode(sentence));
    }
    rows.push_back(encoder_.texts(batch));
    return at::cat(rows);
  });
}

}  // namespace sav
