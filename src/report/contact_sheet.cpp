#include "report/contact_sheet.h"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "report/page_template.h"

namespace sav {
namespace {

/// A label is doubtful when P(ego) is this near to one half.
constexpr float kDoubt = 0.15F;

constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark; --page: #f5f6f8; --panel: #fff; --ink: #1b2028; --soft: #5b6573; --line: #dde1e7;
  --ego: #b45309; --exo: #1d63b8; --card: #5b6573 }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --panel: #1e232b; --ink: #e8ebf0; --soft: #9aa5b4; --line: #323a46;
    --ego: #f0a04b; --exo: #6db1f7; --card: #9aa5b4 } }
* { box-sizing: border-box }
body { max-width: 1480px; margin: 0 auto; padding: 32px 24px 64px; background: var(--page); color: var(--ink);
  font: 14px/1.45 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; font-variant-numeric: tabular-nums }
h1 { margin: 0; font-size: 26px; overflow-wrap: anywhere }
h2 { margin: 32px 0 0; font-size: 17px }
p { margin: 2px 0 12px; color: var(--soft) }
dl { display: flex; flex-wrap: wrap; gap: 12px 48px; margin: 20px 0; padding: 16px 20px; background: var(--panel);
  border: 1px solid var(--line); border-radius: 8px }
dt { color: var(--soft); font-size: 12px }
dd { margin: 0; font-size: 22px; font-weight: 600 }
nav { display: flex; flex-wrap: wrap; gap: 8px }
label { padding: 5px 14px; border: 1px solid var(--line); border-radius: 16px; background: var(--panel); cursor: pointer }
label:has(:checked) { background: var(--ink); color: var(--page) }
label:has(:focus-visible) { outline: 2px solid var(--exo) }
input { position: absolute; opacity: 0 }
body:has(#ego:checked) :is(figure:not(.ego), section:not(:has(.ego))),
body:has(#exo:checked) :is(figure:not(.exo), section:not(:has(.exo))),
body:has(#card:checked) :is(figure:not(.card), section:not(:has(.card))) { display: none }
.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(200px, 1fr)); gap: 14px }
figure { margin: 0; overflow: hidden; background: var(--panel); border: 1px solid var(--line); border-radius: 8px }
.ego { --view: var(--ego) } .exo { --view: var(--exo) } .card { --view: var(--card) }
img, .unseen { display: block; width: 100%; aspect-ratio: 16 / 9; object-fit: contain; background: #000 }
.unseen { display: grid; place-items: center; color: #9aa5b4 }
.bar { height: 4px; background: linear-gradient(to right, var(--view) var(--p), var(--line) var(--p)) }
figcaption { padding: 8px 10px 9px; font-size: 12px; color: var(--soft) }
figcaption > div { display: flex; justify-content: space-between; gap: 8px }
b { color: var(--view); font-size: 13px; letter-spacing: .04em; text-transform: uppercase }
figcaption > .video { display: block; overflow: hidden; color: var(--ink); text-overflow: ellipsis; white-space: nowrap }
)css";

constexpr std::string_view kPage = R"html(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Shots of {title}</title>
<style>{style}</style>
</head>
<body>
<h1>Shots of {title}</h1>
<p>Labelled by the view classifier. Ego is a close-up or first-person view; exo is a wide or third-person view.{part}</p>
<dl>{figures}</dl>
<nav aria-label="Shots to show">
<label><input type="radio" name="show" checked>All</label>
<label><input type="radio" name="show" id="ego">Ego</label>
<label><input type="radio" name="show" id="exo">Exo</label>
<label><input type="radio" name="show" id="card">Cards</label>
</nav>
{sections}</body>
</html>
)html";

constexpr std::string_view kShot = R"html(<figure class="{label}">{picture}
<div class="bar" style="--p: {percent:.0f}%"></div>
<figcaption><div><b>{label}</b><span>{odds}</span></div>
<div class="video" title="{path}">{name}</div>
<div><span>{begin} &ndash; {end}</span><span>{seconds:.1f} s</span></div></figcaption></figure>
)html";

std::string shot_html(const SheetShot& shot, bool card) {
  using fmt::arg;
  const std::string picture = shot.image_url.empty()
                                  ? R"(<div class="unseen">No sampled frame</div>)"
                                  : fmt::format(R"(<img alt="" src="{}">)", escape_html(shot.image_url));
  return fmt::format(
      kShot, arg("label", card ? "card" : to_string(shot.view)), arg("picture", picture),
      arg("percent", card ? 0 : 100 * shot.p_ego), arg("odds", card ? "" : fmt::format("P(ego) {:.2f}", shot.p_ego)),
      arg("path", escape_html(shot.video.string())), arg("name", escape_html(shot.video.filename().string())),
      arg("begin", format_time(shot.span.begin)), arg("end", format_time(shot.span.end)),
      arg("seconds", to_seconds(shot.span.length())));
}

std::string section_html(std::string_view heading, std::string_view note, std::span<const SheetShot> shots,
                         bool cards) {
  if (shots.empty()) return "";
  std::string html =
      fmt::format("<section>\n<h2>{} ({})</h2>\n<p>{}</p>\n<div class=\"grid\">\n", heading, shots.size(), note);
  for (const SheetShot& shot : shots) html += shot_html(shot, cards);
  return html + "</div>\n</section>\n";
}

std::string figures_html(const ShotTotals& totals) {
  const auto figure = [](std::string_view name, const auto& value) {
    return fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
  };
  return figure("Videos", totals.videos) + figure("With narration", totals.narrated_videos) +
         figure("Length", format_time(totals.duration)) + figure("Shots", totals.shots) +
         figure("Cuts a minute", fmt::format("{:.1f}", totals.cuts_per_minute())) +
         figure("Ego time", fmt::format("{:.0f}%", 100 * totals.ego_share())) + figure("Cards", totals.cards);
}

}  // namespace

std::string contact_sheet_html(const ContactSheet& sheet) {
  const auto clear =
      std::ranges::find_if(sheet.shots, [](const SheetShot& shot) { return std::abs(shot.p_ego - 0.5F) > kDoubt; });
  const std::string sections =
      section_html("Doubtful", fmt::format("P(ego) is between {:.2f} and {:.2f}.", 0.5F - kDoubt, 0.5F + kDoubt),
                   {sheet.shots.begin(), clear}, false) +
      section_html("Clear", "The least certain come first.", {clear, sheet.shots.end()}, false) +
      section_html("Cards", "Title cards and black give no training samples.", sheet.cards, true);
  const int64_t shown = std::ssize(sheet.shots) + std::ssize(sheet.cards);
  const std::string part = shown < sheet.totals.shots
                               ? fmt::format(" These are the {} most doubtful of {} shots.", shown, sheet.totals.shots)
                               : "";
  return fmt::format(kPage, fmt::arg("title", escape_html(sheet.title)), fmt::arg("style", kStyle),
                     fmt::arg("part", part), fmt::arg("figures", figures_html(sheet.totals)),
                     fmt::arg("sections", sections));
}

}  // namespace sav
