#include "report/review_page.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include "core/whole_frames.h"
#include "report/page_template.h"
#include "story/transcript.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/events.h"
#include "timeline/geometry.h"

namespace sav {
namespace {

using Json = nlohmann::json;

Json to_json(const Proxy& proxy) {
  Json spans = Json::array();
  for (const FrameSpan span : proxy.spans) spans.push_back({{"begin", span.begin}, {"end", span.end}});
  return {{"url", proxy.url}, {"spans", std::move(spans)}};
}

/// The size of the camera's rotated picture, from each frame of the shoot's clock at which that changes.
Json pictures_of(const Edit& edit, int camera) {
  Json pictures = Json::array();
  ImageSize last{};
  for (const Event& event : synced_events(edit, camera)) {
    const ImageSize size = rotated_size(event.clip->media.video.value(), edit.shoot.cameras[camera].rotation);
    if (std::exchange(last, size) == size) continue;
    pictures.push_back({{"begin", event.finished.begin}, {"width", size.width}, {"height", size.height}});
  }
  return pictures;
}

/// For each line, its words with the frames of their middles, so that the page and the captions keep the same ones.
Json timed_words(const Edit& edit) {
  Json lines = Json::array();
  for (const SpokenLine& line : edit.transcript) {
    Json& words = lines.emplace_back(Json::array());
    for (const Word& word : words_of(line)) {
      words.push_back(Json::array({word.text, frames_at_most(word.span.middle(), edit.rate)}));
    }
  }
  return lines;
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
               {"words", timed_words(edit)},
               {"sound", to_json(media.sound)},
               {"waveform", media.waveform}};
  for (int camera = 0; const Proxy& angle : media.angles) {
    data["angles"].emplace_back(to_json(angle))["pictures"] = pictures_of(edit, camera++);
  }
  return fill_page("review", {{"nonce", id}, {"data", to_inert_text(data)}});
}

}  // namespace sav
