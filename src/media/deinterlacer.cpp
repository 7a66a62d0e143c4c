#include "media/deinterlacer.h"

#include <stdexcept>
#include <utility>

namespace sav {

std::array<FramePtr, 2> Deinterlacer::fields_of(const AVFrame* before, const AVFrame& frame, const AVFrame* after) {
  if (!graph_ || !graph_->accepts(frame)) {
    graph_.emplace("bwdif=mode=send_field:deint=interlaced", frame);
    filter(before, frame, after);  // bwdif ignores the neighbours of the first field that it sees.
  }
  return filter(before, frame, after);
}

std::array<FramePtr, 2> Deinterlacer::filter(const AVFrame* before, const AVFrame& frame, const AVFrame* after) {
  std::array<FramePtr, 2> last_two;
  const auto push = [&](const AVFrame& input) {
    graph_->push(input);
    while (FramePtr output = graph_->pull()) last_two = {std::move(last_two[1]), std::move(output)};
  };
  // Marked progressive, a neighbour passes through the filter at no cost.
  const auto push_neighbour = [&](const AVFrame* given) {
    const FramePtr view(allocated(av_frame_clone(given != nullptr && graph_->accepts(*given) ? given : &frame)));
    view->flags &= ~AV_FRAME_FLAG_INTERLACED;
    view->repeat_pict = 0;
    push(*view);
  };
  push_neighbour(before);
  push(frame);
  push_neighbour(after);
  if (!last_two[0]) throw std::logic_error("bwdif held a field back");
  return last_two;
}

}  // namespace sav
