#include "report/review_page.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include "report/page_template.h"
#include "timeline/edit_file/edit_file.h"

namespace sav {
namespace {

using Json = nlohmann::json;

Json to_json(const Proxy& proxy) {
  Json spans = Json::array();
  for (const FrameSpan span : proxy.spans) spans.push_back({{"begin", span.begin}, {"end", span.end}});
  return {{"url", proxy.url}, {"spans", std::move(spans)}};
}

}  // namespace

std::string to_waveform(std::span<const float> peaks) {
  std::string letters(peaks.size(), 'a');
  // The root keeps quiet speech visible beside a hammer blow.
  std::ranges::transform(peaks, letters.begin(), [](float peak) {
    return static_cast<char>('a' + std::lround(('z' - 'a') * std::sqrt(std::min(peak, 1.0F))));
  });
  return letters;
}

std::string review_page_html(const Edit& edit, const ReviewMedia& media, double doubt, const std::string& id) {
  Json data = {{"id", id},
               {"editFile", to_edit_json(edit)},
               {"fps", edit.rate.fps()},
               {"startFrame", edit.start_frame},
               {"dropFrame", edit.drop_frame},
               {"doubt", doubt},
               {"sound", to_json(media.sound)},
               {"waveform", media.waveform}};
  for (const Proxy& angle : media.angles) data["angles"].push_back(to_json(angle));
  return fill_page("review", {{"nonce", id}, {"data", to_inert_text(data)}});
}

}  // namespace sav
