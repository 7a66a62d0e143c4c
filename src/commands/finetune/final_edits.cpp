#include "commands/finetune/final_edits.h"

#include <algorithm>
#include <array>

#include "analysis/take_folder.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "cues/camera_rating.h"
#include "export/relink.h"
#include "story/transcript.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/edit_format.h"
#include "timeline/frame_grid.h"
#include "timeline/importers/fcpxml_bundle.h"
#include "timeline/importers/read_showings.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr std::array kRound{Purpose::kTraining, Purpose::kTraining, Purpose::kValidation,
                            Purpose::kTraining, Purpose::kTraining, Purpose::kTest};
/// Parts of about half a minute are long beside a shot, so that little carries over from one to the next.
constexpr Time kRoundLength = 3min;
constexpr Time kShortestEdit = 30s;

/// The shoot of a final edit, and its narration on the shoot's clock.
Edit read_shoot(const FinalEdit& source, ShootAnalyzer& analyzer, const Cache& cache) {
  const bool is_edit_file = extension_of(source.timeline) == ".json";
  if (is_edit_file && !source.shoot.empty()) {
    fail_in(source.timeline, "holds its own shoot; write `edits` before {} too", source.shoot.string());
  }
  if (is_edit_file) return read_edit_json(source.timeline);
  require_file(timeline_file(source.timeline));
  if (source.shoot.empty()) {
    fail_in(source.timeline,
            "does not say how the cameras are synced; name the shoot's edit file after it, as in `edits` {} cut.json",
            source.timeline.string());
  }
  if (!fs::is_directory(source.shoot)) return read_edit_json(source.shoot);

  const TakeSource take = find_take(source.shoot, cache);
  Edit edit{.shoot = analyzer.analyze({take.footage}).front().shoot};
  edit.rate = default_edit_format(edit.shoot).rate;
  align_sound_to_frames(edit.shoot, edit.rate);
  if (take.narrate) edit.transcript = to_transcript(take.narrate(edit.shoot));
  return edit;
}

void find_media(Shoot& shoot, const fs::path& edit_file) {
  std::vector<PathMap> none;
  for (const std::string& note : relink(shoot, edit_file, none, MediaUse::kLearn)) spdlog::info(note);
}

std::vector<Showing> read_shown(const FinalEdit& source, const Edit& edit) {
  std::vector<Showing> showings;
  if (source.shoot.empty()) {
    for (const Shot& shot : edit.shots) showings.push_back({shot.camera, edit.rate.times_of(shot.shoot)});
  } else {
    showings = read_showings(source.timeline, edit.shoot, edit.rate);
  }
  std::ranges::stable_sort(showings, {}, [](const Showing& showing) { return showing.span.begin; });
  std::vector<Showing> shown;
  for (auto [camera, span] : showings) {
    // Each camera's frames have their own phase, so a plain cut can skip a frame or so of the shoot.
    const bool follows = !shown.empty() && span.begin < shown.back().span.end + edit.rate.time_of(3);
    if (follows) span.begin = shown.back().span.end;
    if (span.empty()) continue;
    if (follows && shown.back().camera == camera) {
      shown.back().span.end = span.end;
    } else {
      shown.push_back({camera, span});
    }
  }
  return shown;
}

std::vector<Time> part_borders(const std::vector<Showing>& shown, const fs::path& file) {
  Time total{};
  for (const Showing& shot : shown) total += shot.span.length();
  if (total < kShortestEdit) {
    fail_in(file, "shows {} of the shoot, which is too little to hold parts out; give edits of {} s or more",
            format_time(total), to_seconds(kShortestEdit));
  }
  const int64_t parts = std::ssize(kRound) * std::max<int64_t>(total / kRoundLength, 1);
  std::vector<Time> borders;
  Time before{};
  for (const Showing& shot : shown) {
    const auto next = [&] { return total * std::ssize(borders) / parts; };
    while (next() < before + shot.span.length()) borders.push_back(shot.span.begin + next() - before);
    before += shot.span.length();
  }
  borders.push_back(shown.back().span.end);
  return borders;
}

/// Keeps the moments whose whole choice lies in one of `parts`.
std::shared_ptr<const LabelledShoot> within(LabelledShoot labelled, const std::vector<TimeSpan>& parts, Time ahead) {
  std::erase_if(labelled.moments, [&](const Moment& moment) {
    const auto part = std::ranges::upper_bound(parts, moment.time, {}, &TimeSpan::end);
    return part == parts.end() || moment.time < part->begin || moment.time + ahead > part->end;
  });
  return std::make_shared<const LabelledShoot>(std::move(labelled));
}

}  // namespace

std::vector<TimeSpan> AnalyzedEdit::parts(Purpose purpose) const {
  std::vector<TimeSpan> spans;
  for (size_t i = 0; i + 1 < borders.size(); ++i) {
    if (kRound[i % kRound.size()] != purpose) continue;
    if (spans.empty() || spans.back().end != borders[i]) spans.push_back({borders[i]});
    spans.back().end = borders[i + 1];
  }
  return spans;
}

std::vector<AnalyzedEdit> analyze_final_edits(const std::vector<FinalEdit>& edits, ShootAnalyzer& analyzer,
                                              const Cache& cache, bool with_narration) {
  std::vector<AnalyzedEdit> edited_shoots;
  std::vector<Footage> shoots;
  std::vector<fs::path> timelines;
  for (const FinalEdit& source : edits) {
    Edit edit = read_shoot(source, analyzer, cache);
    AnalyzedEdit edited{.rate = edit.rate};
    try {
      edited.shown = read_shown(source, edit);
    } catch (const OneTrackError& error) {
      if (timelines.empty() && &source == &edits.back()) throw;  // Nothing else is left to learn from.
      spdlog::warn("skipping {}", error.what());
      continue;
    }
    timelines.push_back(source.timeline);
    edited.borders = part_borders(edited.shown, source.timeline);
    if (!fs::is_directory(source.shoot)) find_media(edit.shoot, source.shoot.empty() ? source.timeline : source.shoot);
    edited.narration = to_narration(edit.transcript);
    if (with_narration && !edited.narration.empty()) analyzer.fetch_text_encoder();
    spdlog::info("{} has {}", source.timeline.string(), counted(std::ssize(edited.shown), "shot"));
    edited.key = key_of(edit.shoot, cache);
    edited_shoots.push_back(std::move(edited));
    shoots.push_back(footage_of(edit.shoot));
  }
  for (size_t i = 0; i < edited_shoots.size(); ++i) {
    const size_t first =
        std::ranges::find(edited_shoots, edited_shoots[i].key, &AnalyzedEdit::key) - edited_shoots.begin();
    if (first < i)
      fail_in(timelines[i], "is of the same shoot as {}; give the final one alone", timelines[first].string());
  }
  std::vector<AnalyzedShoot> analyzed = analyzer.analyze(shoots);
  for (size_t i = 0; i < edited_shoots.size(); ++i) {
    edited_shoots[i].analyzed = std::move(analyzed[i]);
    if (with_narration) analyzer.add_narration(edited_shoots[i].analyzed, edited_shoots[i].narration);
  }
  return edited_shoots;
}

Split split_edits(const std::vector<AnalyzedEdit>& edited_shoots, const MomentOptions& options) {
  std::vector<LabelledShoot> whole;
  whole.reserve(edited_shoots.size());
  for (const AnalyzedEdit& edited : edited_shoots) {
    const ShootCues cues(edited.analyzed);
    const auto candidate = [&](View view, TimeSpan span) { return best_camera(cues, view, span); };
    whole.push_back(label_final_edit(edited.analyzed, edited.shown, candidate, options));
  }
  const auto shoots_for = [&](Purpose purpose) {
    std::map<std::string, std::shared_ptr<const LabelledShoot>> by_key;
    ShootSet shoots;
    for (size_t i = 0; i < edited_shoots.size(); ++i) {
      by_key[edited_shoots[i].key] = within(whole[i], edited_shoots[i].parts(purpose), options.ahead);
      if (!by_key[edited_shoots[i].key]->moments.empty()) shoots.keys.push_back(edited_shoots[i].key);
    }
    if (shoots.keys.empty()) {
      fail(
          "the edits have too little time in which both a close-up and a wide camera roll; check each camera's view in "
          "the edit file");
    }
    shoots.load = [by_key](const std::string& key) { return by_key.at(key); };
    return shoots;
  };
  return {shoots_for(Purpose::kTraining), shoots_for(Purpose::kValidation)};
}

void ShotTally::add(const std::vector<Showing>& shots, const Shoot& shoot, const std::vector<TimeSpan>& parts) {
  for (size_t i = 0; i < shots.size(); ++i) {
    for (const TimeSpan& part : parts) {
      const Time length = std::max(shots[i].span.overlap(part).length(), Time{});
      shown += length;
      if (shoot.cameras[shots[i].camera].view == View::kEgo) ego += length;
      if (i > 0 && shots[i].camera != shots[i - 1].camera && part.contains(shots[i].span.begin)) ++cuts;
    }
  }
}

Style taught_style(const std::vector<AnalyzedEdit>& edited_shoots) {
  ShotTally tally;
  for (const AnalyzedEdit& edited : edited_shoots) {
    for (const Purpose purpose : {Purpose::kTraining, Purpose::kValidation})
      tally.add(edited.shown, edited.analyzed.shoot, edited.parts(purpose));
  }
  return tally.style();
}

}  // namespace sav
