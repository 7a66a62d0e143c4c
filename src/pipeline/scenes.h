#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "corpus/scene.h"
#include "ingest/cameras.h"
#include "narration/narration.h"
#include "pipeline/frame_analyzer.h"
#include "pipeline/text_analyzer.h"
#include "pipeline/workbench.h"

namespace sav {

/// Turns shoots into the scenes that a model looks at. Encoders that do not suit the model are refused.
class SceneAnalyzer {
 public:
  /// Both must outlive this.
  SceneAnalyzer(const Workbench& bench, const StoredModel& model);

  /// Fetches and checks the text encoder now, rather than after the slow work on the pictures.
  void prepare_to_listen();
  /// Gives each shoot its frame features and its cameras' roles.
  std::vector<Scene> look_at(std::vector<FoundShoot> shoots);
  /// Splits the cameras' clips around the damage that look_at() found, so that they do not roll there. Gives a sentence
  /// on each damaged file. Their sound may well be whole, so settle the soundtrack first.
  std::vector<std::string> leave_out_damage(Scene& scene) const;
  /// `narration` is on the shoot's clock, and may be empty.
  void listen(Scene& scene, const Narration& narration);

  /// Those that were used, by input.
  [[nodiscard]] const std::map<std::string, EncoderIdentity>& encoders() const { return encoders_; }

 private:
  void use(const std::string& input, const EncoderIdentity& identity);

  const Workbench& bench_;
  const StoredModel& model_;
  FrameAnalyzer frames_;
  std::optional<TextAnalyzer> text_;
  std::map<std::string, EncoderIdentity> encoders_;
};

/// A shoot that has been analysed before, as look_at() takes it.
FoundShoot with_known_roles(const Shoot& shoot);

}  // namespace sav
