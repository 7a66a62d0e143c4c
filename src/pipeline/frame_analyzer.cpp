#include "pipeline/frame_analyzer.h"

#include "core/text.h"
#include "encoders/frame_encoder.h"

namespace sav {

FrameAnalyzer::FrameAnalyzer(const Workbench& bench)
    : store_(bench.store),
      options_{.rate = {bench.config.whole("frames.per_second", 1, 60), 1},
               .patches = bench.config.whole("frames.patches", 4, 4096),
               .compute = bench.compute,
               .nvdec = bench.config.flag("nvdec")},
      model_(bench.config.text("frames.encoder"), "dinov2"),
      identity_(model_.identity(store_, fmt::format("whole picture in {} patches", options_.patches),
                                std::string(kFramePooling))) {}

std::vector<FrameFeatures> FrameAnalyzer::analyze(const std::vector<MediaInfo>& files) {
  const Shelf entries = shelf();
  std::vector<std::string> keys;
  std::map<std::string, AnalyzedFile> analyzed;  // Several clips may be parts of one file.
  std::vector<FrameJob> jobs;
  for (const MediaInfo& media : files) {
    const std::string& key = keys.emplace_back(key_of(media));
    const auto [entry, is_new] = analyzed.try_emplace(key);
    if (!is_new) continue;
    if (const std::optional<TensorMap> stored = entries.load(key)) {
      entry->second = AnalyzedFile::from_tensors(*stored);
      continue;
    }
    const auto keep = [&entries, entry](const AnalyzedFile& made) {
      entries.save(entry->first, made.to_tensors());
      entry->second = made;
    };
    jobs.push_back({media, keep});
  }
  reused_all_ = jobs.empty();
  run(std::move(jobs));
  std::vector<FrameFeatures> features;
  for (size_t i = 0; i < files.size(); ++i) {
    const AnalyzedFile& file = analyzed.at(keys[i]);
    features.push_back(file.features);
    if (!file.damage.empty()) damage_[files[i].path] = file.damage;
  }
  return features;
}

std::string FrameAnalyzer::key_of(const MediaInfo& media) const {
  // Filters are named here and not in the recipe, so that the entries of all other video stay valid.
  std::string key = store_.key_of(media.path);
  if (media.video && media.video->field_order != FieldOrder::kProgressive) key += "-bwdif";
  if (media.video && media.video->hdr) key += "-tonemap";
  if (!media.continued_in.empty()) key += "-continued";
  return key;
}

void FrameAnalyzer::run(std::vector<FrameJob> jobs) {
  if (jobs.empty()) return;
  std::optional<Dinov2> encoder;
  within_gpu_memory("name a smaller frames.encoder",
                    [&] { encoder.emplace(model_.config(), model_.weights(), options_.compute); });
  spdlog::info("Analysing {} with {} ({}, {})", counted(std::ssize(jobs), "file"), identity_.name,
               options_.compute.device.str(), options_.compute.precision());
  run_frame_pass(std::move(jobs), *encoder, options_);
}

Shelf FrameAnalyzer::shelf() const {
  return store_.shelf(
      {"frames", identity_, {{"precision", options_.compute.precision()}, {"per_second", options_.rate.num}}});
}

}  // namespace sav
