#include "pipeline/frame_analyzer.h"

#include "core/text.h"
#include "encoders/frame_encoder.h"

namespace sav {

FrameAnalyzer::FrameAnalyzer(const Workbench& bench)
    : store_(bench.store),
      options_{.rate = {bench.config.whole("frames.per_second", 1, 60), 1},
               .patches = bench.config.whole("frames.patches", 4, 4096),
               .compute = bench.compute},
      model_(bench.config.text("frames.encoder"), "dinov2"),
      identity_(model_.identity(store_, fmt::format("whole picture in {} patches", options_.patches),
                                std::string(kFramePooling))) {}

std::vector<FrameFeatures> FrameAnalyzer::analyze(const std::vector<MediaInfo>& files) {
  const Shelf shelf = store_.shelf(
      {"frames", identity_, {{"precision", options_.compute.precision()}, {"per_second", options_.rate.num}}});
  std::vector<FrameFeatures> features(files.size());
  std::vector<std::string> keys;
  std::vector<size_t> missing;
  std::vector<MediaInfo> missing_files;
  for (size_t i = 0; i < files.size(); ++i) {
    keys.push_back(store_.key_of(files[i].path));
    if (const std::optional<TensorMap> stored = shelf.load(keys[i])) {
      features[i] = FrameFeatures::from_tensors(*stored);
    } else {
      missing.push_back(i);
      missing_files.push_back(files[i]);
    }
  }
  if (missing.empty()) {
    spdlog::info("The pictures were analysed before");
    return features;
  }

  const Dinov2 encoder(model_.config(), model_.weights(), options_.compute);
  spdlog::info("Analysing {} with {} ({}, {})", counted(std::ssize(missing), "file"), identity_.name,
               options_.compute.device.str(), options_.compute.precision());
  run_frame_pass(missing_files, encoder, options_, [&](size_t index, const FrameFeatures& made) {
    shelf.save(keys[missing[index]], made.to_tensors());
    features[missing[index]] = made;
  });
  return features;
}

}  // namespace sav
