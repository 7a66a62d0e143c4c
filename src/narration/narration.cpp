#include "narration/narration.h"

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "narration/cleanup.h"
#include "narration/formats.h"

namespace sav {
namespace {

Draft read_draft(const fs::path& path) {
  require_file(path);
  const std::string extension = extension_of(path);
  if (extension == ".srt" || extension == ".vtt") return read_subtitles(path);
  if (extension == ".json") return read_json_transcript(path);
  if (extension == ".csv" || extension == ".tsv") return read_csv_transcript(path);
  fail_in(path, "is not a known kind of narration; give an .srt, .vtt, .json, .csv or .tsv file");
}

}  // namespace

Narration read_narration(const fs::path& path) {
  CleanNarration clean = clean_up(read_draft(path));
  if (!clean.repairs.empty()) spdlog::warn("{}: {}", path.string(), clean.repairs);
  return std::move(clean.narration);
}

}  // namespace sav
