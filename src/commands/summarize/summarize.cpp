#include "sav/summarize.h"

#include "commands/common/subcommands.h"

namespace sav {

SelectResult summarize_video(const SummarizeOptions& options) {
  const SelectOptions select{.sources = {.cameras = {{options.video, options.view}}},
                             .narration = options.narration,
                             .keep = options.keep,
                             .highlight_model = options.model,
                             .outputs = options.outputs,
                             .run = options.run};
  // With one camera there is no view for the words to choose, so the text encoder is not needed.
  return select_views(select, [](Settings& settings) { settings.starter.words_weight = 0; });
}

}  // namespace sav
