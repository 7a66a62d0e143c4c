#include "report/review_page.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <map>
#include <string_view>
#include <utility>

#include <nlohmann/json.hpp>

#include "timeline/edit_file.h"

namespace sav {
namespace {

using namespace std::string_view_literals;
using Json = nlohmann::json;

/// The page's source files with this extension, joined in the order in which CMakeLists.txt names them.
std::string sources(std::string_view extension) {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> files{
#include "embedded_files.inc"
  };
  std::string joined;
  for (const auto& [name, text] : files) {
    if (name.ends_with(extension)) joined += text;
  }
  return joined;
}

/// Replaces each {{name}}. What is put in is not searched again.
std::string fill(std::string_view text, const std::map<std::string_view, std::string>& values) {
  std::string filled;
  for (size_t open = 0; (open = text.find("{{")) != std::string_view::npos;) {
    const size_t close = text.find("}}", open);
    filled += text.substr(0, open);
    filled += values.at(text.substr(open + 2, close - open - 2));
    text.remove_prefix(close + 2);
  }
  return filled.append(text);
}

/// Without a '<', no text can end the script element that holds it, or open a comment there.
std::string to_inert_text(const Json& json) {
  std::string text;
  for (const char c : json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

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
  return fill(sources(".html"),
              {{"nonce", id}, {"style", sources(".css")}, {"data", to_inert_text(data)}, {"script", sources(".js")}});
}

}  // namespace sav
