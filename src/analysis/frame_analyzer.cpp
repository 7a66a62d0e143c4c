#include "analysis/frame_analyzer.h"

#include "analysis/skimmer.h"
#include "core/text.h"
#include "encoders/frame_pooling.h"
#include "features/feature_store.h"
#include "media/probe/card_proxy.h"

namespace sav {

FrameAnalyzer::FrameAnalyzer(AnalysisContext context, const StoredModel& model)
    : context_(std::move(context)),
      model_(context_.frames.encoder),
      load_(frame_encoder_for(model_.config())),
      identity_(model_.identity(context_.cache, frame_feature_id(context_.frames.patches))),
      heads_(people_heads_for(model, identity_)) {}

std::vector<FrameFeatures> FrameAnalyzer::analyze(const std::vector<MediaInfo>& files) {
  const CacheFolder entries = folder();
  std::vector<std::string> keys;
  std::map<std::string, FrameFeatures> analyzed;  // Several clips may be parts of one file.
  std::vector<FrameJob> jobs;
  for (const MediaInfo& media : files) {
    const std::string& key = keys.emplace_back(key_of(media));
    const auto [entry, is_new] = analyzed.try_emplace(key);
    if (!is_new) continue;
    const TensorMap stored = load_tensors(entries, key).value_or(TensorMap());
    if (std::ranges::all_of(FrameFeatures::kFields, [&](const auto& field) { return stored.contains(field.first); })) {
      entry->second = FrameFeatures::from_tensors(stored);
      // The heads need the patch tokens, which are not kept.
      if (!heads_ || entry->second.people_heads == heads_->id()) continue;
    }
    const auto keep = [&entries, entry](const FrameFeatures& made) {
      entries.save(entry->first, to_arrays(made.to_tensors()));
      entry->second = made;
    };
    jobs.push_back({media, keep});
  }
  reused_all_ = jobs.empty();
  run(std::move(jobs));
  std::vector<FrameFeatures> features;
  features.reserve(keys.size());
  for (const std::string& key : keys) features.push_back(analyzed.at(key));
  return features;
}

std::string FrameAnalyzer::key_of(const MediaInfo& media) const {
  // Filters are named here and not in the recipe, so that the entries of all other video stay valid.
  std::string key = context_.cache.key_of(media.path);
  if (media.video && media.video->field_order != FieldOrder::kProgressive) key += "-bwdif";
  if (media.video && media.video->hdr) key += "-tonemap";
  if (!media.continued_in.empty()) key += "-continued";
  if (is_skimmed(media, context_.frames)) {
    key += fmt::format("-skim{}", kSkimVersion);
    if (const auto proxy = card_proxy_path(media.path); !proxy.empty()) key += "-" + context_.cache.key_of(proxy);
  }
  return key;
}

void FrameAnalyzer::run(std::vector<FrameJob> jobs) {
  if (jobs.empty()) return;
  const Compute& compute = context_.compute;
  std::unique_ptr<FrameEncoder> encoder;
  within_gpu_memory("name a smaller frames.encoder",
                    [&] { encoder = load_(model_.config(), model_.weights(), compute); });
  spdlog::info("Analysing {} on this machine, with {} ({}, {})", counted(std::ssize(jobs), "file"), identity_.name,
               compute.device.str(), compute.precision());
  run_frame_pass(std::move(jobs), *encoder, heads_, context_.frames);
}

CacheFolder FrameAnalyzer::folder() const {
  return feature_folder(context_.cache, "frames", identity_,
                        {{"precision", context_.compute.precision()}, {"per_second", context_.frames.per_second}});
}

}  // namespace sav
