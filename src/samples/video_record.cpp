#include "samples/video_record.h"

#include <ATen/ATen.h>

#include "features/feature_store.h"
#include "nn/values.h"

namespace sav {
namespace {

at::Tensor from_bytes(const std::string& bytes) { return at::tensor(std::vector<uint8_t>(bytes.begin(), bytes.end())); }

std::string to_bytes(const at::Tensor& bytes) {
  return {static_cast<const char*>(bytes.const_data_ptr()), bytes.nbytes()};
}

void store_strings(const std::string& name, const std::vector<std::string>& strings, TensorMap& tensors) {
  std::string bytes;
  std::vector<int64_t> sizes;
  for (const std::string& string : strings) {
    bytes += string;
    sizes.push_back(std::ssize(string));
  }
  tensors[name] = from_bytes(bytes);
  tensors[name + ".sizes"] = at::tensor(sizes);
}

std::vector<std::string> load_strings(const std::string& name, const TensorMap& tensors) {
  const std::string bytes = to_bytes(tensors.at(name));
  std::vector<std::string> strings;
  size_t position = 0;
  for (const int64_t size : to_values<int64_t>(tensors.at(name + ".sizes"))) {
    position += strings.emplace_back(bytes, position, size).size();
  }
  return strings;
}

void store_labels(const std::string& name, const std::vector<LabelledSpan>& labels, TensorMap& tensors) {
  std::vector<TimeSpan> spans;
  std::vector<float> p_ego;
  std::vector<uint8_t> cards;
  for (const LabelledSpan& label : labels) {
    spans.push_back(label.span);
    p_ego.push_back(label.p_ego);
    cards.push_back(label.card ? 1 : 0);
  }
  tensors[name + ".span_us"] = spans_to_tensor(spans);
  tensors[name + ".p_ego"] = at::tensor(p_ego);
  tensors[name + ".card"] = at::tensor(cards);
}

std::vector<LabelledSpan> load_labels(const std::string& name, const TensorMap& tensors) {
  const std::vector<TimeSpan> spans = tensor_to_spans(tensors.at(name + ".span_us"));
  const std::vector<float> p_ego = to_values(tensors.at(name + ".p_ego"));
  const std::vector<uint8_t> cards = to_values<uint8_t>(tensors.at(name + ".card"));
  std::vector<LabelledSpan> labels(spans.size());
  for (size_t i = 0; i < labels.size(); ++i) labels[i] = {spans[i], p_ego.at(i), cards.at(i) != 0};
  return labels;
}

}  // namespace

TensorMap VideoRecord::to_tensors() const {
  // Paths are bytes: they need not be UTF-8, and the entry's checksum covers them.
  TensorMap tensors{{"source", from_bytes(source)}, {"frames.entry", from_bytes(frames_entry)}};
  store_labels("shots", shots, tensors);
  store_labels("clips", clips, tensors);
  if (!narration.spans.empty()) {
    tensors["speech.span_us"] = spans_to_tensor(narration.spans);
    tensors["speech.first_rows"] = at::tensor(narration.first_rows);
    tensors["speech.entry"] = from_bytes(narration.entry);
    store_strings("speech.text", narration.texts, tensors);
  }
  return tensors;
}

VideoRecord VideoRecord::from_tensors(const TensorMap& tensors) {
  VideoRecord record{.source = to_bytes(tensors.at("source")),
                     .shots = load_labels("shots", tensors),
                     .clips = load_labels("clips", tensors),
                     .frames_entry = to_bytes(tensors.at("frames.entry"))};
  if (tensors.contains("speech.entry")) {
    record.narration = {tensor_to_spans(tensors.at("speech.span_us")),
                        to_values<int64_t>(tensors.at("speech.first_rows")), to_bytes(tensors.at("speech.entry")),
                        load_strings("speech.text", tensors)};
  }
  return record;
}

TensorMap pack_thumbnails(const std::vector<std::string>& thumbnails) {
  TensorMap tensors;
  store_strings("jpeg", thumbnails, tensors);
  return tensors;
}

std::vector<std::string> unpack_thumbnails(const TensorMap& tensors) { return load_strings("jpeg", tensors); }

}  // namespace sav
