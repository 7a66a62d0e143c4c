#include <algorithm>
#include <functional>
#include <regex>
#include <set>

#include "analysis/pixels.h"
#include "commands/annotate/questions.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "core/output_set.h"
#include "core/progress.h"
#include "core/workers.h"
#include "ingest/edited_videos.h"
#include "media/picture/jpeg.h"
#include "media/probe/probe.h"
#include "media/render/mp4_writer.h"
#include "report/labelling_page.h"

namespace sav {
namespace {

constexpr int kShortSide = 360;
constexpr FrameRate kFastest{30, 1};
constexpr int kMaxPerPage = 1000;
constexpr Time kLongestMarked = std::chrono::minutes(30);

/// Without sound, which would tell the head camera from the other, and sway the choice of highlights.
std::string clip_url(const std::string& path, TimeSpan span, const fs::path& scratch_name) {
  const MediaInfo media = probe(path);
  if (!media.video) fail_in(path, "has no picture; put the original back");
  const VideoInfo& video = *media.video;
  const FrameRate rate = video.rate.fps() > kFastest.fps() ? kFastest : video.rate;
  const StagedFile scratch(scratch_name);
  Mp4Writer writer(scratch.staging_path(),
                   {.rate = rate,
                    .size = scaled_size(video, std::min({kShortSide, video.width, video.height})),
                    .use = Mp4Use::kProxyPicture});
  VideoReader reader(media, {.threads = 1});
  // Each frame is taken at its middle, so that none comes from the other side of a cut at either end.
  const int64_t frames = std::max<int64_t>(rate.nearest_frame(span.length()), 1);
  for (int64_t i = 0; i < frames; ++i) {
    throw_if_interrupted();
    writer.write_frame(reader.frame_at(span.begin + span.length() * (2 * i + 1) / (2 * frames)));
  }
  writer.finish();
  return data_url("video/mp4", MappedFile(scratch.staging_path()).bytes());
}

fs::path page_path(const fs::path& folder, size_t index) { return folder / fmt::format("page-{:03}.html", index + 1); }

/// The files whose names are those of labelling pages.
std::set<fs::path> pages_in(const fs::path& folder) {
  static const std::regex name(R"(page-\d{3,}\.html)");
  std::set<fs::path> pages;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (std::regex_match(entry.path().filename().native(), name)) pages.insert(entry.path());
  }
  return pages;
}

/// Answers to other questions may be on their way, and would be lost with the key.
void settle_key(const Questionnaire& questionnaire, const fs::path& folder, bool force, OutputSet& outputs) {
  const fs::path file = folder / Questionnaire::kFileName;
  const std::string key = questionnaire.to_json();
  if (fs::exists(file) && !force) {
    if (read_text(file) == key) return;
    fail_in(folder,
            "holds pages with other questions; write to another folder, or pass `force` if nobody has answered them");
  }
  const std::set<fs::path> earlier = pages_in(folder);
  if (!force && !earlier.empty()) fail_in(*earlier.begin(), "already exists; pass `force` to replace it");
  for (const std::vector<Question>& page : questionnaire.pages) {
    for (const Question& question : page) std::ranges::for_each(question.videos, require_file);
  }
  outputs.stage(file).append(key);
  // Old pages beside the new key.json would be taken for finished ones.
  for (const fs::path& page : earlier) fs::remove(page);
  outputs.commit();
}

/// `draw` makes the questions, once the folder is known to be usable.
PagesResult write_pages(const fs::path& output, const RunOptions& run, const std::function<Questionnaire()>& draw) {
  const fs::path folder = direct_path(output), key = folder / Questionnaire::kFileName;
  OutputSet outputs({run.config}, run.force);
  std::error_code absent;
  outputs.reserve(key, fs::exists(key, absent) ? IfExists::kResume : IfExists::kRefuse);
  const Questionnaire questionnaire = draw();
  settle_key(questionnaire, folder, run.force, outputs);

  PagesResult result{.pages = std::ssize(questionnaire.pages)};
  std::set<std::string> sources;
  for (const std::vector<Question>& page : questionnaire.pages) {
    result.questions += std::ssize(page);
    for (const Question& question : page) sources.insert(question.source);
  }
  result.sources = std::ssize(sources);

  const std::string id = questionnaire.id();
  Progress progress("Writing pages", result.questions);
  for_each_index(questionnaire.pages.size(), [&](size_t index) {
    const fs::path path = page_path(folder, index);
    if (fs::exists(path)) {
      progress.advance(std::ssize(questionnaire.pages[index]));
      return;
    }
    LabellingPage page{id, static_cast<int>(index) + 1, static_cast<int>(result.pages)};
    for (const Question& question : questionnaire.pages[index]) {
      PageQuestion& shown = page.questions.emplace_back(PageQuestion{.description = question.description});
      for (const std::string& video : question.videos) shown.clip_urls.push_back(clip_url(video, question.span, path));
      progress.advance();
    }
    if (questionnaire.task == LabellingTask::kHighlights) page.marking = questionnaire.pages[index].front().span.end;
    write_file(path, labelling_page_html(page));
  });
  return result;
}

Questionnaire highlight_questions(const std::vector<fs::path>& videos) {
  Questionnaire questionnaire{LabellingTask::kHighlights};
  for (const EditedVideo& video : find_edited_videos(videos)) {
    const MediaInfo media = probe(video.path);
    if (!media.video) fail_in(video.path, "has no picture; leave it out");
    if (media.duration > kLongestMarked) {
      fail_in(video.path, "lasts {}, and a page holds {} at most; cut it into parts", format_time(media.duration),
              format_time(kLongestMarked));
    }
    questionnaire.pages.push_back({{.source = media.path, .span = {{}, media.duration}, .videos = {media.path}}});
  }
  if (questionnaire.pages.empty()) fail("there is no video to mark; name files, or a folder that holds some");
  return questionnaire;
}

}  // namespace

PagesResult write_labelling_pages(const PagesOptions& options) {
  if (options.corpus.empty() != options.takes.has_value())
    fail("give either a corpus or `dataset` egoexo4d with its folder");
  if (options.clips < 1) fail("`clips` is {}; use 1 or more", options.clips);
  if (options.per_page < 1 || options.per_page > kMaxPerPage)
    fail("`per_page` is {}; use 1 to {}", options.per_page, kMaxPerPage);
  return write_pages(options.output, options.run, [&] { return draw_questions(options); });
}

PagesResult write_highlight_pages(const HighlightPagesOptions& options) {
  return write_pages(options.output, options.run, [&] { return highlight_questions(options.videos); });
}

}  // namespace sav
