#include "commands/select/edit_analysis.h"

#include "analysis/shoot_analyzer.h"
#include "ingest/soundtrack.h"
#include "story/transcript.h"

namespace sav {

EditAnalysis analyze_edit(const Edit& edit, const StoredModel& model, const RunContext& context, bool follows_story,
                          bool reads_words) {
  const Footage footage = footage_of(edit.shoot);
  ShootAnalyzer analyzer(context.analysis_for_edit(model), model);
  EditAnalysis analyzed{std::move(analyzer.analyze({footage}).front()), to_narration(edit.transcript)};
  analyzed.shoot.shoot = edit.shoot;
  if (follows_story) {
    analyzed.bursts = Soundtrack(footage, context.cache).bursts(context.cache, soundtrack_start(edit.shoot));
    analyzed.narration = fit_to_bursts(analyzed.narration, analyzed.bursts);
  }
  if (reads_words || follows_story) analyzer.add_narration(analyzed.shoot, analyzed.narration);
  analyzed.cues = sentence_cues(analyzed.shoot.narration, model);
  return analyzed;
}

}  // namespace sav
