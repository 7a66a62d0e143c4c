#include "features/feature_store.h"

#include <ATen/ATen.h>

#include "nn/values.h"

namespace sav {

CacheFolder feature_folder(const Cache& cache, const std::string& kind, const EncoderIdentity& encoder,
                           const nlohmann::json& details) {
  return cache.folder(kind, nlohmann::json::array({encoder.cache_key(), details}),
                      {{"encoder", encoder}, {"details", details}});
}

std::optional<TensorMap> load_tensors(const CacheFolder& folder, const std::string& key) {
  const std::optional<ArrayFile> entry = folder.load(key);
  return entry ? std::optional(to_tensors(*entry)) : std::nullopt;
}

at::Tensor spans_to_tensor(const std::vector<TimeSpan>& spans) {
  std::vector<int64_t> ends;
  for (const TimeSpan& span : spans) ends.insert(ends.end(), {span.begin.count(), span.end.count()});
  return at::tensor(ends).view({-1, 2});
}

std::vector<TimeSpan> tensor_to_spans(const at::Tensor& tensor) {
  const std::vector<int64_t> ends = to_values<int64_t>(tensor);
  std::vector<TimeSpan> spans(ends.size() / 2);
  for (size_t i = 0; i < spans.size(); ++i) spans[i] = {Time(ends[2 * i]), Time(ends[2 * i + 1])};
  return spans;
}

}  // namespace sav
