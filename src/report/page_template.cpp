#include "report/page_template.h"

#include <initializer_list>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace sav {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kPage = R"(<!doctype html>
<html lang="en">
<head><meta charset="utf-8">
{}<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<style nonce="{{{{nonce}}}}">{{{{style}}}}</style></head>
{}{}</body></html>
)";
constexpr std::string_view kScripts = R"(<script id="data" type="application/json">{{data}}</script>
<script nonce="{{nonce}}">"use strict";
{{script}}</script>
)";

std::string sources(std::string_view folder, std::string_view extension) {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> files{
#include "embedded_files.inc"
  };
  const std::string path = fmt::format("src/report/{}/", folder);
  std::string joined;
  for (const auto& [name, text] : files) {
    if (path.starts_with(name.substr(0, name.rfind('/') + 1)) && name.ends_with(extension)) joined += text;
  }
  return joined;
}

}  // namespace

std::string fill_page(std::string_view folder, std::map<std::string_view, std::string> values) {
  values["style"] = sources(folder, ".css");
  values["script"] = sources(folder, ".js");
  values.try_emplace("nonce");
  const std::string own = sources(folder, ".html");
  const size_t body = own.find("<body>");
  const std::string page =
      fmt::format(kPage, own.substr(0, body), own.substr(body), values["script"].empty() ? "" : kScripts);
  std::string filled;
  std::string_view rest = page;
  // What is put in is not searched again.
  for (size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const size_t close = rest.find("}}", open);
    filled += rest.substr(0, open);
    filled += values.at(rest.substr(open + 2, close - open - 2));
    rest.remove_prefix(close + 2);
  }
  return filled.append(rest);
}

std::string to_inert_text(const nlohmann::json& json) {
  std::string text;
  for (const char c : json.dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

std::string escape_html(std::string_view text) {
  constexpr std::string_view kMarkup = "&<>\"'";
  std::string escaped;
  for (const char c : text) {
    if (kMarkup.find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped += fmt::format("&#{};", int{c});
    }
  }
  return escaped;
}

}  // namespace sav
