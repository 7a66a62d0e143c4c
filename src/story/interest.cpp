#include "story/interest.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/segments.h"

namespace sav {

double interest_at(const Shoot& shoot, const std::vector<std::vector<std::vector<double>>>& scores, Time time) {
  std::map<View, std::vector<double>> by_view;
  for (size_t camera = 0; camera < shoot.cameras.size(); ++camera) {
    for (size_t i = 0; const Clip& clip : shoot.cameras[camera].clips) {
      const std::vector<double>& segments = scores[camera][i++];
      if (!clip.span().contains(time)) continue;
      by_view[shoot.cameras[camera].view].push_back(segments[Segments{clip.media.duration}.at(clip.to_file(time))]);
    }
  }
  // Close-ups and wide views count the same, since many wide cameras would favour walking about over the work. Within
  // each view, only the better half of the cameras counts: one that misses the moment need not be shown.
  double interest = 0;
  for (auto& [view, values] : by_view) {
    std::ranges::sort(values, std::greater());
    values.resize((values.size() + 1) / 2);
    interest += std::reduce(values.begin(), values.end()) / values.size() / by_view.size();
  }
  return interest;
}

}  // namespace sav
