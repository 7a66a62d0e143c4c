#include "sav/summarize.h"

namespace sav {

SelectResult summarize_video(const SummarizeOptions& options) {
  return select_views({.sources = {.cameras = {{options.video, options.view}}},
                       .narration = options.narration,
                       .keep = options.keep,
                       .highlight_model = options.model,
                       .outputs = options.outputs,
                       .run = options.run,
                       .story = options.story,
                       .framing = options.framing});
}

}  // namespace sav
