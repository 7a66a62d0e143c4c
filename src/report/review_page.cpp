#include "report/review_page.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include "core/hash.h"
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

/// For each line of the transcript that has no time for each word, the estimates that the captions use.
Json estimated_word_times(const Edit& edit) {
  Json lines = Json::object();
  for (size_t i = 0; i < edit.transcript.size(); ++i) {
    const std::vector<Word> words = words_of(edit.transcript[i]);
    if (words.size() == edit.transcript[i].word_times.size()) continue;
    Json& times = lines[std::to_string(i)] = Json::array();
    for (const Word& word : words) times.push_back({to_seconds(word.span.begin), to_seconds(word.span.end)});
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

Json review_edit_data(const Edit& edit) {
  return {{"file", to_edit_json(edit)}, {"wordTimes", estimated_word_times(edit)}};
}

std::string review_page_html(const Edit& edit, const ReviewMedia& media, double doubt,
                             const std::optional<ReviewTool>& tool) {
  Json edit_data = review_edit_data(edit);
  // The browser keeps unsaved work under this name.
  const std::string id = hash_bytes(edit_data["file"].get_ref<const std::string&>());
  Json data = {{"id", id},
               {"edit", std::move(edit_data)},
               {"fps", edit.rate.fps()},
               {"startFrame", edit.start_frame},
               {"dropFrame", edit.drop_frame},
               {"doubt", doubt},
               {"sound", to_json(media.sound)},
               {"waveform", media.waveform}};
  for (int camera = 0; const Proxy& angle : media.angles) {
    data["angles"].emplace_back(to_json(angle))["pictures"] = pictures_of(edit, camera++);
  }
  if (tool) {
    data["tool"] = {{"fileName", tool->file_name}, {"page", tool->page}, {"exports", tool->exports}};
  }
  return fill_page("review", {{"nonce", id}, {"connect", tool ? "'self'" : "'none'"}, {"data", to_inert_text(data)}});
}

}  // namespace sav
