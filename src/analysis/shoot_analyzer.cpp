#include "analysis/shoot_analyzer.h"

#include <spdlog/spdlog.h>

#include "analysis/roles.h"
#include "cues/picture_cues.h"

namespace sav {
namespace {

/// The cues are read only if some role was not given.
std::vector<View> roles_of(const Footage& footage, const AnalyzedShoot& analyzed) {
  std::vector<std::optional<View>> given(footage.cameras.size());
  std::ranges::transform(footage.cameras, given.begin(), &SyncedCamera::role);
  std::vector<UsualCues> usual(given.size());
  if (std::ranges::count(given, std::optional<View>()) > 0)
    std::ranges::transform(analyzed.cues, usual.begin(), usual_cues);
  // A camera that someone talks to shows that person, however near it stands.
  for (const int camera : footage.cast.speakers) given[camera] = given[camera].value_or(View::kExo);
  if (const std::optional<int> camera = footage.cast.presenter) given[*camera] = given[*camera].value_or(View::kExo);
  return recognise_roles(usual, given, analyzed.weights);
}

}  // namespace

ShootAnalyzer::ShootAnalyzer(AnalysisContext context, const StoredModel& model)
    : context_(std::move(context)), model_(model), frames_(context_, model) {
  accept("frames", frames_.identity());
}

void ShootAnalyzer::accept(const std::string& input, const EncoderIdentity& identity) {
  if (model_.encoders.contains(input)) model_.require_encoder(input, identity);
  encoders_[input] = identity;
}

void ShootAnalyzer::fetch_text_encoder() {
  if (!text_) accept("text", text_.emplace(context_).identity());
}

std::vector<AnalyzedShoot> ShootAnalyzer::analyze(const std::vector<Footage>& shoots) {
  std::vector<MediaInfo> files;
  bool needs_classifier = false;
  for (const Footage& footage : shoots) {
    for (const SyncedCamera& camera : footage.cameras) {
      needs_classifier = needs_classifier || !camera.role;
      for (const Clip& clip : camera.clips) files.push_back(clip.media);
    }
  }
  std::optional<ViewClassifier> classifier;
  if (needs_classifier || ViewClassifier::is_in(model_.weights())) classifier = ViewClassifier::load(model_.weights());

  const CueWeights weights = cue_weights_for(model_);

  const std::vector<FrameFeatures> features = frames_.analyze(files);
  if (frames_.reused_all()) spdlog::info("The pictures were analysed before");

  std::vector<AnalyzedShoot> results;
  auto next = features.begin();
  for (const Footage& footage : shoots) {
    AnalyzedShoot& analyzed =
        results.emplace_back(AnalyzedShoot{.rate = frames_.rate(), .weights = weights, .cast = footage.cast});
    for (const SyncedCamera& camera : footage.cameras) {
      analyzed.frames.emplace_back(next, next + std::ssize(camera.clips));
      next += std::ssize(camera.clips);
      if (!classifier) continue;
      std::vector<ClipCues>& cues = analyzed.cues.emplace_back();
      for (const FrameFeatures& clip : analyzed.frames.back())
        cues.push_back(picture_cues(clip, analyzed.rate, *classifier));
    }
    analyzed.shoot = footage.with_roles(roles_of(footage, analyzed));
  }
  return results;
}

void ShootAnalyzer::add_narration(AnalyzedShoot& analyzed, const Narration& narration) {
  if (narration.empty()) return;
  fetch_text_encoder();
  analyzed.narration = text_->analyze(narration).features;
}

Footage footage_of(const Shoot& shoot) {
  Footage footage{{}, shoot.recorders, shoot.sound, shoot.sound_channel};
  for (const Camera& camera : shoot.cameras) footage.cameras.push_back({camera.name, camera.view, camera.clips});
  return footage;
}

}  // namespace sav
