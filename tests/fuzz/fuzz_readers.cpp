// libFuzzer's entry to the project's own parsers; SAV_FUZZ names one. An input is a byte that picks the file's name,
// and then the file. Anything but a result or a sav::Error is a finding.

#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>

#include <spdlog/spdlog.h>

#include "core/files.h"
#include "core/table.h"
#include "datasets/mat_file.h"
#include "encoders/tokenizers/tokenizer.h"
#include "metrics/predictions_file.h"
#include "narration/placement.h"
#include "narration/sentences.h"
#include "nn/safetensors.h"
#include "nn/torch_checkpoint.h"
#include "sav/error.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/exporters/edl.h"
#include "timeline/exporters/otio.h"
#include "timeline/importers/read_showings.h"

namespace sav {
namespace {

void fuzz_narration(const fs::path& file) {
  using namespace std::chrono_literals;
  constexpr FrameRate kRate{30000, 1001};
  const MediaInfo camera{.duration = 90min, .video = VideoInfo{.rate = kRate, .timecode = StartTimecode{300}}};
  const auto speech = [] { return std::vector<TimeSpan>{{1s, 4s}}; };
  const Narration narration =
      read_narration(file, {.clock = {camera}, .span = {0s, 90min}, .rate = kRate, .speech = speech});
  for (size_t i = 0; i < narration.size(); ++i) {
    if (narration[i].span.empty() || (i > 0 && narration[i].span.begin < narration[i - 1].span.end)) std::abort();
  }
  whole_sentence_spans(to_sentences(narration));
  spoken_spans(narration);
}

void fuzz_table(const fs::path& file) {
  if (file.stem() == "predictions") {
    std::ignore = read_predictions(file);
    return;
  }
  const Table table(file, {{{"file", "video"}}, {{"start_s", "start"}}, {{"score"}, false}, {{"view"}, false}});
  for (size_t row = 0; row < table.size(); ++row) {
    std::ignore = table.time(row, "start_s");
    if (table.has("score")) std::ignore = table.number(row, "score");
    if (table.has("view")) std::ignore = table.view(row, "view");
  }
}

void fuzz_timeline(const fs::path& file) {
  static const Edit shot = read_edit_json(SAV_STORED "/v1/edit.json");
  if (file.extension() != ".json") {
    read_showings(file, shot.shoot, shot.rate);
    return;
  }
  const Edit edit = read_edit_json(file);
  to_edit_json(edit);
  to_otio(edit, {});
  to_edl(edit, {});
}

/// LibTorch is not instrumented, so the ends of each tensor are touched here.
void touch(const TensorMap& tensors) {
  for (const auto& [name, tensor] : tensors) {
    if (tensor.numel() == 0) continue;
    int64_t last = 0;
    for (int axis = 0; axis < tensor.dim(); ++axis) last += (tensor.size(axis) - 1) * tensor.stride(axis);
    const auto* const bytes = static_cast<const volatile char*>(tensor.const_data_ptr());
    [[maybe_unused]] const int sum = bytes[0] + bytes[(last + 1) * tensor.element_size() - 1];
  }
}

void fuzz_safetensors(const fs::path& file) {
  const MappedFile mapped(file);
  const std::vector<char> guarded(mapped.bytes().begin(), mapped.bytes().end());
  touch(to_tensors(parse_array_file({guarded.data(), guarded.size()}, file)));
}

void fuzz_tokenizer(const fs::path& file) {
  const auto find = [&](const std::string& name) {
    return name == file.filename() ? std::optional(file) : std::nullopt;
  };
  std::ignore = load_tokenizer("fuzzed", find)->encode("Now <s>fold  it's 12 édges,\n好<|endoftext|> ");
}

struct Target {
  std::vector<std::string> names;  ///< In the order of seeds.py.
  std::function<void(const fs::path&)> read;
};

const Target& chosen_target() {
  static const std::map<std::string, Target> targets{
      {"narration", {{"a.srt", "a.vtt", "a.json", "a.csv", "a.tsv", "a.txt", "a.ass", "a.xml"}, fuzz_narration}},
      {"tables", {{"labels.csv", "predictions.csv"}, fuzz_table}},
      {"timelines", {{"a.json", "a.otio", "a.xml", "a.edl", "a.fcpxml"}, fuzz_timeline}},
      {"safetensors", {{"a.safetensors"}, fuzz_safetensors}},
      {"checkpoints", {{"a.pt"}, [](const fs::path& file) { touch(read_torch_checkpoint(file)); }}},
      {"tokenizers", {{"tokenizer.json", "tokenizer.model"}, fuzz_tokenizer}}};
  const char* const name = std::getenv("SAV_FUZZ");
  return targets.at(name != nullptr ? name : "");
}

}  // namespace
}  // namespace sav

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const sav::Target& target =
      (spdlog::set_level(spdlog::level::off), sav::silence_matio_log(), sav::chosen_target());
  if (size == 0) return 0;
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / target.names[data[0] % target.names.size()];
  std::ofstream(file, std::ios::binary).write(reinterpret_cast<const char*>(data + 1), size - 1);
  try {
    target.read(file);
  } catch (const sav::Error&) {
    return 0;
  }
  return 0;
}
