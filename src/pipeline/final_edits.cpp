#include "pipeline/final_edits.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "ingest/edit_format.h"
#include "ingest/shoot_clock.h"
#include "models/camera_rating.h"
#include "models/heads.h"
#include "pipeline/relink.h"
#include "pipeline/take_files.h"
#include "timeline/edit_file.h"
#include "timeline/showings.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr std::array kRound{Use::kTraining, Use::kTraining, Use::kValidation,
                            Use::kTraining, Use::kTraining, Use::kTest};
/// Parts of about half a minute are long beside a shot, so that little carries over from one to the next.
constexpr Time kRoundLength = 3min;
constexpr Time kShortestEdit = 30s;

/// The shoot of a final edit, and its narration on the shoot's clock.
Edit read_shoot(const FinalEdit& source, SceneAnalyzer& analyzer, const Workbench& bench) {
  const bool is_edit_file = extension_of(source.timeline) == ".json";
  if (is_edit_file && !source.shoot.empty()) {
    fail_in(source.timeline, "holds its own shoot; write --edit before {} too", source.shoot.string());
  }
  if (is_edit_file) return read_edit_json(source.timeline);
  require_file(source.timeline);
  if (source.shoot.empty()) {
    fail_in(source.timeline,
            "does not say how the cameras are synced; name the shoot's edit file after it, as in --edit {} cut.json",
            source.timeline.filename().string());
  }
  if (!fs::is_directory(source.shoot)) return read_edit_json(source.shoot);

  const TakeFiles take = find_take(source.shoot, bench.ingest_cache());
  Edit edit{.shoot = analyzer.look_at({take.found}).front().shoot};
  edit.rate = usual_format(edit.shoot).rate;
  align_sound_to_frames(edit.shoot, edit.rate);
  for (const Cue& cue : take.narrate ? take.narrate(edit.shoot) : Narration())
    edit.transcript.push_back({cue.span, cue.text});
  return edit;
}

void find_media(Shoot& shoot, const fs::path& edit_file) {
  std::vector<PathMap> none;
  for (const std::string& note : relink(shoot, edit_file, none, MediaUse::kLearn)) spdlog::info(note);
}

std::vector<PastShot> read_shown(const FinalEdit& source, const Edit& edit) {
  std::vector<Showing> showings;
  if (source.shoot.empty()) {
    for (const Shot& shot : edit.shots) showings.push_back({shot.camera, edit.rate.times_of(shot.shoot)});
  } else {
    showings = read_showings(source.timeline, edit.shoot, edit.rate);
  }
  std::ranges::stable_sort(showings, {}, [](const Showing& showing) { return showing.span.begin; });
  std::vector<PastShot> shown;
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

std::vector<Time> part_borders(const std::vector<PastShot>& shown, const fs::path& file) {
  Time total{};
  for (const PastShot& shot : shown) total += shot.span.length();
  if (total < kShortestEdit) {
    fail_in(file, "shows {} of the shoot, which is too little to hold parts out; give edits of {} s or more",
            format_time(total), to_seconds(kShortestEdit));
  }
  const int64_t parts = std::ssize(kRound) * std::max<int64_t>(total / kRoundLength, 1);
  std::vector<Time> borders;
  Time before{};
  for (const PastShot& shot : shown) {
    const auto next = [&] { return total * std::ssize(borders) / parts; };
    while (next() < before + shot.span.length()) borders.push_back(shot.span.begin + next() - before);
    before += shot.span.length();
  }
  borders.push_back(shown.back().span.end);
  return borders;
}

/// Keeps the moments whose whole choice lies in one of `parts`.
std::shared_ptr<const Recording> within(Recording recording, const std::vector<TimeSpan>& parts, Time ahead) {
  std::erase_if(recording.moments, [&](const Moment& moment) {
    const auto part = std::ranges::upper_bound(parts, moment.time, {}, &TimeSpan::end);
    return part == parts.end() || moment.time < part->begin || moment.time + ahead > part->end;
  });
  return std::make_shared<const Recording>(std::move(recording));
}

}  // namespace

std::vector<TimeSpan> FinalCut::parts(Use use) const {
  std::vector<TimeSpan> spans;
  for (size_t i = 0; i + 1 < borders.size(); ++i) {
    if (kRound[i % kRound.size()] != use) continue;
    if (spans.empty() || spans.back().end != borders[i]) spans.push_back({borders[i]});
    spans.back().end = borders[i + 1];
  }
  return spans;
}

std::vector<FinalCut> read_final_cuts(const std::vector<FinalEdit>& edits, SceneAnalyzer& analyzer,
                                      const Workbench& bench, bool with_words) {
  std::vector<FinalCut> cuts;
  std::vector<FoundShoot> shoots;
  for (const FinalEdit& source : edits) {
    Edit edit = read_shoot(source, analyzer, bench);
    FinalCut cut{.rate = edit.rate, .shown = read_shown(source, edit)};
    cut.borders = part_borders(cut.shown, source.timeline);
    if (!fs::is_directory(source.shoot)) find_media(edit.shoot, source.shoot.empty() ? source.timeline : source.shoot);
    for (const SpokenLine& line : edit.transcript) cut.narration.push_back({line.span, line.text});
    if (with_words && !cut.narration.empty()) analyzer.prepare_to_listen();
    spdlog::info("{} has {}", source.timeline.string(), counted(std::ssize(cut.shown), "shot"));
    cuts.push_back(std::move(cut));
    shoots.push_back(with_known_roles(edit.shoot));
  }
  for (size_t i = 0; i < cuts.size(); ++i) {
    cuts[i].key = key_of(shoots[i].shoot, bench);
    const size_t first = std::ranges::find(cuts, cuts[i].key, &FinalCut::key) - cuts.begin();
    if (first < i)
      fail_in(edits[i].timeline, "is of the same shoot as {}; give the final one alone",
              edits[first].timeline.string());
  }
  std::vector<Scene> scenes = analyzer.look_at(std::move(shoots));
  for (size_t i = 0; i < cuts.size(); ++i) {
    cuts[i].scene = std::move(scenes[i]);
    if (with_words) analyzer.listen(cuts[i].scene, cuts[i].narration);
  }
  return cuts;
}

Split split_cuts(const std::vector<FinalCut>& cuts, const StoredModel& model, const MomentOptions& options) {
  const ViewClassifier classifier = ViewClassifier::load(model.weights());
  std::vector<Recording> whole;
  whole.reserve(cuts.size());
  for (const FinalCut& cut : cuts) {
    const ShootCues cues(cut.scene, classifier);
    const auto candidate = [&](View view, TimeSpan span) { return best_camera(cues, view, span); };
    whole.push_back(directed_recording(cut.scene, cut.shown, candidate, options));
  }
  const auto recordings_for = [&](Use use) {
    std::map<std::string, std::shared_ptr<const Recording>> by_key;
    Recordings recordings;
    for (size_t i = 0; i < cuts.size(); ++i) {
      by_key[cuts[i].key] = within(whole[i], cuts[i].parts(use), options.ahead);
      if (!by_key[cuts[i].key]->moments.empty()) recordings.keys.push_back(cuts[i].key);
    }
    if (recordings.keys.empty()) {
      fail(
          "the edits have too little time in which both a close-up and a wide camera roll; check each camera's view in "
          "the edit file");
    }
    recordings.load = [by_key](const std::string& key) { return by_key.at(key); };
    return recordings;
  };
  return {recordings_for(Use::kTraining), recordings_for(Use::kValidation)};
}

void ShotTally::add(const std::vector<PastShot>& shots, const Shoot& shoot, const std::vector<TimeSpan>& parts) {
  for (size_t i = 0; i < shots.size(); ++i) {
    for (const TimeSpan& part : parts) {
      const Time length = std::max(shots[i].span.overlap(part).length(), Time{});
      shown += length;
      if (shoot.cameras[shots[i].camera].view == View::kEgo) ego += length;
      if (i > 0 && shots[i].camera != shots[i - 1].camera && part.contains(shots[i].span.begin)) ++cuts;
    }
  }
}

Style taught_style(const std::vector<FinalCut>& cuts) {
  ShotTally tally;
  for (const FinalCut& cut : cuts) {
    for (const Use use : {Use::kTraining, Use::kValidation}) tally.add(cut.shown, cut.scene.shoot, cut.parts(use));
  }
  return tally.style();
}

}  // namespace sav
