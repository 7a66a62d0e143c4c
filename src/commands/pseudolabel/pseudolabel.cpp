#include "sav/pseudolabel.h"

#include <algorithm>
#include <set>

#include "analysis/corpus_builder.h"
#include "analysis/narration_file.h"
#include "commands/common/run_context.h"
#include "commands/pseudolabel/shot_reports.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "core/output_set.h"
#include "core/stable_id.h"
#include "core/text.h"
#include "datasets/manifest.h"

namespace sav {
namespace {

std::vector<EditedVideo> find_videos(const std::vector<fs::path>& inputs) {
  if (inputs.empty()) fail("no video was given; name edited videos, or folders of them");
  std::vector<EditedVideo> videos = find_edited_videos(inputs);
  if (videos.empty()) fail_in(inputs.front(), "holds no video; name a folder with .mp4, .mov, .mkv or like files");
  // A mistyped name should not cost a download.
  std::error_code absent;
  if (std::ranges::none_of(videos, [&](const EditedVideo& video) { return fs::exists(video.path, absent); })) {
    require_file(videos.front().path);
  }
  return videos;
}

/// The videos to label, and how their narration is read.
struct Selection {
  std::vector<EditedVideo> videos;
  std::optional<Manifest> manifest;  ///< With an entry for each video.

  [[nodiscard]] Narration narration(size_t index, const Cache& cache) const {
    if (manifest) return manifest->narration(manifest->entries[index]);
    return narration_of_video(videos[index].path, videos[index].narration, cache);
  }
};

Selection select_videos(const PseudolabelOptions& options) {
  if (!options.dataset) return {find_videos(options.inputs)};
  if (!options.inputs.empty()) fail("give either videos or a data set");
  if (options.dataset->dataset != Dataset::kHowTo100M) {
    fail_in(options.dataset->root,
            "holds no edited videos; Charades-Ego is for sav-train classifier, and Ego-Exo4D for "
            "sav-annotate, sav-finetune and sav-eval");
  }
  Selection selection{.manifest = require_manifest(*options.dataset, read_settings(options.run).dataset)};
  for (const DatasetEntry& entry : selection.manifest->entries)
    selection.videos.push_back({entry.videos.front().path, entry.narration});
  return selection;
}

/// Shards are drawn by file name, so that a video keeps its shard when others are added or the folder is moved.
void keep_shard(Selection& selection, Shard shard) {
  if (shard.index < 0 || shard.index >= shard.count) {
    fail("there is no shard {}/{}; write I/N, with I from 0 to N - 1", shard.index, shard.count);
  }
  size_t kept = 0;
  for (size_t i = 0; i < selection.videos.size(); ++i) {
    const double draw = stable_random("shard", fs::path(selection.videos[i].path).filename().string());
    if (static_cast<int>(draw * shard.count) != shard.index) continue;
    std::swap(selection.videos[kept], selection.videos[i]);
    if (selection.manifest) std::swap(selection.manifest->entries[kept], selection.manifest->entries[i]);
    ++kept;
  }
  if (shard.count > 1) {
    spdlog::info("Shard {}/{} has {} of {}", shard.index, shard.count, kept,
                 counted(std::ssize(selection.videos), "video"));
  }
  selection.videos.resize(kept);
}

std::vector<fs::path> inputs_of(const PseudolabelOptions& options, const std::vector<EditedVideo>& videos) {
  std::vector<fs::path> inputs{options.run.config, CorpusManifest::path_in(options.corpus),
                               options.corpus / "store.json"};
  for (const EditedVideo& video : videos) inputs.insert(inputs.end(), {video.path, video.narration});
  return inputs;
}

/// Refuses now what would otherwise fail after the slow work.
void reserve_outputs(const PseudolabelOptions& options, const fs::path& sheet, OutputSet& outputs) {
  std::error_code absent;
  if (options.corpus.empty() || (fs::exists(options.corpus, absent) && !fs::is_directory(options.corpus))) {
    fail_in(options.corpus, "is not a folder; name a folder for the corpus");
  }
  outputs.reserve(options.corpus / "corpus.lock", IfExists::kShared);  // It stands for all of the corpus.
  if (!options.csv.empty()) outputs.reserve(options.csv);
  if (sheet.empty()) return;
  if (extension_of(sheet) != ".html" && extension_of(sheet) != ".htm") {
    fail_in(sheet, "the contact sheet is a web page; end its name with .html");
  }
  // The corpus's own contact sheet is rewritten as the corpus changes.
  const bool is_own =
      options.sheet.empty() && (!fs::exists(sheet, absent) || fs::exists(CorpusManifest::path_in(options.corpus)));
  outputs.reserve(sheet, is_own ? std::optional(IfExists::kShared) : std::nullopt);
}

/// Avoids creating a corpus that would stay empty.
void require_some_video(const std::vector<EditedVideo>& videos) {
  std::string first_failure;
  for (const EditedVideo& video : videos) {
    throw_if_interrupted();
    try {
      probe_edited_video(video.path);
      return;
    } catch (const Error& error) {
      if (first_failure.empty()) first_failure = error.what();
    }
  }
  fail("no video could be labelled. {}", first_failure);
}

/// Other words would end the training runs on a corpus, so only options that are given change how it is transcribed.
NarrationOptions going_on_with(CorpusManifest made_with, NarrationOptions given,
                               const std::vector<EditedVideo>& videos) {
  if (!given.transcribe) return given;
  if (given.whisper.empty()) given.whisper = made_with.transcription["whisper"];
  if (given.language.empty()) given.language = made_with.transcription["language"];
  given.transcribe = !given.whisper.empty() || !given.language.empty();
  if (!given.transcribe && std::ranges::any_of(videos, [](const auto& video) { return video.narration.empty(); }))
    spdlog::info("This corpus was made without transcription, and goes on so until a Whisper model is named");
  return given;
}

std::vector<VideoOutcome> fill_corpus(const PseudolabelOptions& options, const Selection& selection) {
  const StoredModel classifier = load_model(options.classifier);
  RunOptions run = options.run;
  run.cache = options.corpus;
  // A starter's text settings are for its sentence classifier, which has no part here.
  nlohmann::json settings{{"frames", classifier.settings.value("frames", nlohmann::json::object())}};
  NarrationOptions narration = options.narration;
  if (fs::exists(CorpusManifest::path_in(options.corpus))) {
    const CorpusManifest made_with = CorpusManifest::read(options.corpus);
    settings = made_with.info.settings;
    settings["shots"] = made_with.shot_settings;
    narration = going_on_with(made_with, narration, selection.videos);
  }
  if (read_settings(run, settings).classifier.kind != ClassifierKind::kLinear && options.classifier.empty()) {
    fail(
        "these settings label with Slow-R50, which does not ship; train it with sav-train classifier and pass it as "
        "`classifier`");
  }
  if (!fs::exists(options.corpus)) require_some_video(selection.videos);
  const RunContext context(run, settings);
  const int video_pixels = read_settings({}, classifier.settings).classifier.pixels;
  return CorpusBuilder(context.analysis(), classifier,
                       {context.settings.shots, classifier, video_pixels, context.compute}, context.settings.given,
                       selection.videos,
                       {[&](size_t index) { return selection.narration(index, context.cache); },
                        Transcriber(narration, context.compute, context.cache)})
      .build();
}

}  // namespace

PseudolabelResult pseudolabel(const PseudolabelOptions& options) {
  if (const fs::path corpus = direct_path(options.corpus); corpus != options.corpus) {
    PseudolabelOptions direct = options;
    direct.corpus = corpus;
    return pseudolabel(direct);
  }
  if (!options.narration.file.empty() || !options.narration.clock.empty()) {
    fail("each video has its own narration file, beside it; leave `narration.file` and `narration.clock` empty");
  }
  PseudolabelResult result{.sheet = options.sheet};
  // A sheet reads the whole corpus.
  if (result.sheet.empty() && options.shard.count == 1) result.sheet = options.corpus / "shots.html";
  OutputSet outputs({}, options.run.force);
  Selection selection = select_videos(options);
  const std::vector<EditedVideo>& videos = selection.videos;
  outputs.protect(inputs_of(options, videos));
  reserve_outputs(options, result.sheet, outputs);
  keep_shard(selection, options.shard);
  const std::vector<VideoOutcome> outcomes =
      videos.empty() ? std::vector<VideoOutcome>() : fill_corpus(options, selection);

  StagedFile* const csv = options.csv.empty() ? nullptr : &outputs.stage(options.csv);
  if (csv != nullptr) csv->append(kShotCsvHeader);
  std::set<std::string_view> summed;
  for (size_t i = 0; i < videos.size(); ++i) {
    const VideoOutcome& outcome = outcomes[i];
    if (!outcome.failure.empty()) {
      result.failures.push_back(outcome.failure);
      continue;
    }
    const VideoRecord record = VideoRecord::read(record_folder(options.corpus).path_of(outcome.key));
    if (summed.insert(outcome.key).second) add_to_totals(record, result.totals);
    if (outcome.decoded) ++result.added;
    if (csv != nullptr) csv->append(shot_csv_rows(videos[i].path, record));
  }
  if (summed.empty() && !videos.empty()) fail("no video could be labelled. {}", result.failures.front());
  if (videos.empty()) result.sheet.clear();
  if (!result.sheet.empty()) outputs.stage(result.sheet).append(contact_sheet_of(options.corpus));
  outputs.commit();
  return result;
}

}  // namespace sav
