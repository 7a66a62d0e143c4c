#include "commands/common/settings.h"

#include <cmath>
#include <ranges>

#include <fmt/ranges.h>

#include "commands/common/settings_layers.h"
#include "core/fail.h"

namespace sav {
namespace {

using nlohmann::json;
using namespace std::string_literals;

/// Copies between a key and a field. Writing keeps the JSON spelling of a value that has not changed.
struct Binder {
  enum class Direction { kRead, kWrite };

  json& values;
  Direction direction;

  template <class T>
  void value(const std::string& key, T& field) const {
    if (direction == Direction::kRead) at(key).get_to(field);
    if (at(key).get<T>() != field) at(key) = field;
  }

  /// A Time is in seconds.
  template <class T>
  void number(const std::string& key, T& field, double least, double most) const {
    const double given = at(key);
    if (direction == Direction::kRead) {
      if (given < least || given > most) fail("the setting {} is {}; use {} to {}", key, given, least, most);
      field = convert<T>(given);
    } else if (convert<T>(given) != field) {
      const double changed = to_number(field);
      at(key) = changed == std::floor(changed) ? json(std::llround(changed)) : json(changed);
    }
  }

  template <class T>
  void choice(const std::string& key, T& field,
              const std::vector<std::pair<std::string, std::type_identity_t<T>>>& choices) const {
    const std::string given = at(key);
    for (const auto& [name, meaning] : choices) {
      if (direction == Direction::kRead ? name != given : meaning != field) continue;
      at(key) = name;
      field = meaning;
      return;
    }
    fail("the setting {} is {}; use {} or {}", key, given,
         fmt::join(choices | std::views::take(choices.size() - 1) | std::views::keys, ", "), choices.back().first);
  }

  [[nodiscard]] json& at(const std::string& key) const { return values.at(pointer_to(key)); }

  template <class T>
  static T convert(double number) {
    if constexpr (std::is_same_v<T, Time>) {
      return from_seconds(number);
    } else {
      return static_cast<T>(number);
    }
  }
  static double to_number(double number) { return number; }
  static double to_number(Time time) { return to_seconds(time); }
};

/// A line for each key of configs/default.json.
void bind_all(Settings& s, const Binder& bind) {
  bind.choice(
      "precision", s.precision,
      {{"auto", std::nullopt}, {"fp32", Precision::kFp32}, {"bf16", Precision::kBf16}, {"int16", Precision::kInt16}});
  bind.value("nvdec", s.frames.nvdec);
  bind.value("skim", s.skim);
  bind.value("frames.encoder", s.frames.encoder);
  bind.number("frames.patches", s.frames.patches, 4, 4096);
  bind.number("frames.per_second", s.frames.per_second, 1, 60);
  bind.value("text.encoder", s.text.encoder);
  bind.number("text.max_tokens", s.text.max_tokens, 1, 8192);
  bind.value("text.sentences", s.text.sentences);
  bind.value("text.plain_words", s.text.plain_words);
  bind.value("text.per_token", s.text.per_token);

  bind.choice("shots.method", s.shots.cuts.method,
              {{"content", CutMethod::kContent}, {"adaptive", CutMethod::kAdaptive}, {"gradual", CutMethod::kGradual}});
  bind.number("shots.threshold", s.shots.cuts.threshold, 1, 255);
  bind.number("shots.ratio", s.shots.cuts.ratio, 1, 255);
  bind.choice("shots.fast_cuts", s.shots.cuts.fast_cuts,
              {{"merge", FastCuts::kMerge}, {"suppress", FastCuts::kSuppress}});
  bind.number("shots.min_s", s.shots.cuts.min_shot, 0, 600);
  bind.number("shots.clip_s", s.shots.clip_length, 0.1, 600);
  bind.number("shots.card_flatness", s.shots.card_flatness, 0.5, 1);
  bind.number("dataset.per_category", s.dataset.per_category, 1, 1e8);
  bind.number("dataset.test_share", s.dataset.test_share, 0, 1);
  bind.value("dataset.narrated_only", s.dataset.narrated_only);
  bind.choice("dataset.narration", s.dataset.narrate_by_descriptions, {{"spoken", false}, {"descriptions", true}});

  bind.choice("classifier.kind", s.classifier.kind,
              {{"linear", ClassifierKind::kLinear}, {"slow-r50", ClassifierKind::kSlowR50}});
  bind.number("classifier.pixels", s.classifier.pixels, 32, 1024);
  bind.number("classifier.batch", s.classifier.batch, 1, 65536);
  bind.number("classifier.micro_batch", s.classifier.micro_batch, 1, 65536);
  bind.number("classifier.rate", s.classifier.rate, 1e-12, 1e6);
  bind.number("classifier.head_rate", s.classifier.head_rate, 1e-12, 1e6);
  bind.number("classifier.validate_every", s.classifier.validate_every, 1, 1e9);
  bind.number("classifier.validation_share", s.classifier.validation_share, 0, 0.9);
  bind.value("retrieval.encoder", s.retrieval.encoder);
  bind.number("retrieval.samples", s.retrieval.samples, 1, 1e8);
  bind.number("heads.penalty", s.heads.penalty, 1e-6, 1e6);
  bind.number("heads.folds", s.heads.folds, 2, 100);

  bind.number("starter.picture_weight", s.starter.picture_weight, 0, 10);
  bind.number("starter.words_weight", s.starter.words_weight, 0, 10);
  bind.number("starter.opening_s", s.starter.opening, 0, 60);
  for (const auto& [group, search] : {std::pair("director", &s.director), std::pair("style", &s.style_search)}) {
    bind.number(group + ".step_s"s, search->step, 0.04, 10);
    bind.number(group + ".beam"s, search->beam, 1, 4096);
  }
  bind.number("director.cut_cost", s.director.cut_cost, 0, 1000);
  bind.number("director.mid_word_cost", s.director.mid_word_cost, 0, 1000);
  bind.number("director.tiring", s.director.pace.tiring, 0, 1000);
  bind.number("director.brief_cost", s.director.pace.brief_cost, 0, 1000);
  bind.number("director.off_beat_cost", s.director.pace.off_beat_cost, 0, 1000);
  bind.number("director.like_angle_cost", s.director.pace.like_angle_cost, 0, 1000);
  bind.number("director.jump_cost", s.director.pace.jump_cost, 0, 1000);

  bind.number("sample.frames_s", s.sample.frames_span, 0.5, 120);
  bind.number("sample.narration_s", s.sample.narration_span, 0.5, 600);
  bind.number("sample.ahead_s", s.sample.ahead, 0.5, 60);
  bind.number("sample.past_rows", s.sample.past_rows, 1, 8192);
  bind.number("sample.next_rows", s.sample.next_rows, 1, 8192);
  bind.number("sample.stride_s", s.moments.stride, 0.1, 600);
  bind.choice("sample.labels", s.moments.labels, {{"shot", LabelLevel::kShot}, {"clip", LabelLevel::kClip}});
  bind.choice("sample.history", s.moments.history, {{"ended", HistoryRule::kEnded}, {"paper", HistoryRule::kPaper}});
  bind.value("inputs.frames", s.sample.frames);
  bind.value("inputs.past_words", s.sample.past_words);
  bind.value("inputs.next_words", s.sample.next_words);
  bind.value("inputs.views", s.sample.views);
  bind.value("inputs.candidates", s.sample.candidates);

  bind.number("model.width", s.model.width, 2, 8192);
  bind.number("model.layers", s.model.layers, 1, 96);
  bind.number("model.heads", s.model.heads, 1, 128);
  bind.number("model.mlp_width", s.model.mlp_width, 1, 32768);
  bind.value("model.own_projections", s.model.own_projections);
  bind.number("model.recency", s.model.recency, 0, 100);
  bind.value("model.frame_time", s.sample.frame_time);
  bind.value("model.standardize", s.switch_task.standardize);
  bind.number("model.dropout", s.model.dropout, 0, 0.9);
  bind.number("model.input_dropout", s.model.input_dropout, 0, 0.9);

  bind.number("train.batch", s.train.step.batch, 1, 65536);
  bind.number("train.micro_batch", s.train.step.micro_batch, 1, 65536);
  bind.number("train.rate", s.train.rate, 1e-12, 1e6);
  bind.number("train.weight_decay", s.train.step.weight_decay, 0, 100);
  bind.number("train.warmup_steps", s.train.warmup_steps, 0, 1e6);
  bind.number("train.clip_norm", s.train.step.clip_norm, 1e-6, 1e9);
  bind.number("train.max_steps", s.train.max_steps, 1, 1e9);
  bind.number("train.validate_every", s.train.validate_every, 1, 1e9);
  bind.number("train.patience", s.train.patience, 1, 1e6);
  bind.value("train.balance_switches", s.switch_task.balance_switches);
  bind.number("train.validation_share", s.switch_task.validation_share, 0, 0.9);
  bind.number("train.validation_samples", s.switch_task.validation_samples, 2, 1e8);
  bind.number("finetune.rate", s.finetune_rate, 1e-12, 1e6);
  bind.number("finetune.validate_every", s.finetune_validate_every, 1, 1e9);
  bind.value("teach.next_view_head", s.teach.next_view_head);
  bind.number("teach.test_share", s.teach.test_share, 0, 0.9);
  bind.value("teach.source", s.moments.source_pattern);
  bind.value("teach.alone", s.teach.alone);

  bind.number("summary.activity_weight", s.interest.activity, 0, 100);
  bind.number("summary.novelty_weight", s.interest.novelty, 0, 100);
  bind.number("summary.speech_weight", s.interest.speech, 0, 100);
  bind.number("summary.cohesion", s.cohesion, 0, 1);
  HighlightOptions& h = s.highlights;
  bind.choice("highlights.features", h.uses_c3d, {{"frames", false}, {"c3d", true}});
  bind.number("highlights.c3d_rate", h.c3d_rate, 0, 1);
  bind.number("highlights.hidden_width", h.shape.hidden_width, 1, 16384);
  bind.number("highlights.width", h.shape.width, 1, 4096);
  bind.number("highlights.head_width", h.shape.head_width, 1, 16384);
  bind.number("highlights.lstm_width", h.shape.lstm_width, 1, 4096);
  bind.number("highlights.lstm_segments", h.shape.sequence, 1, 1e4);
  bind.number("highlights.dropout", h.shape.dropout, 0, 0.9);
  bind.number("highlights.margin", h.losses.margin, 0, 2);
  bind.number("highlights.reconstruction", h.losses.reconstruction, 0, 1e6);
  bind.number("highlights.difference", h.losses.difference, 0, 1e6);
  bind.number("highlights.classification", h.losses.classification, 0, 1e6);
  bind.number("highlights.unlabelled_after", h.losses.unlabelled_after, 0, 1e9);
  bind.value("highlights.unlabelled", h.unlabelled);
  bind.value("highlights.sequential", h.sequential);
  for (const auto& [group, stage] :
       {std::pair("highlights.stage1", &h.stage1), std::pair("highlights.stage2", &h.stage2)}) {
    bind.number(group + ".max_steps"s, stage->max_steps, 1, 1e9);
    bind.number(group + ".batch"s, stage->batch, 1, 65536);
    bind.number(group + ".rate"s, stage->rate, 1e-12, 1e6);
    bind.number(group + ".head_rate"s, stage->head_rate, 1e-12, 1e6);
    bind.number(group + ".validate_every"s, stage->validate_every, 1, 1e9);
  }
  bind.number("fpvsum.test_share", s.fpvsum.test_share, 0, 1);
  bind.number("fpvsum.labelled_share", s.fpvsum.labelled_share, 0, 1);
  bind.number("fpvsum.draw", s.fpvsum.draw, 0, 1e6);
}

}  // namespace

json Settings::stored(std::string_view key) const { return given.at(pointer_to(key)); }

SwitchShape Settings::switch_shape(int64_t frame_width, int64_t text_width) const {
  SwitchShape shape = model;
  shape.frame_width = frame_width;
  shape.text_width = text_width;
  shape.time_rows = sample.time_rows();
  return shape;
}

Compute Settings::switch_compute(Compute compute) const {
  constexpr int kNarrow = 128;
  if (compute.device.is_cpu() && !precision && model.width <= kNarrow) compute.dtype = c10::kFloat;
  return compute;
}

Settings read_settings(const RunOptions& run, const json& model_settings, const SettingsChange& change) {
  Settings settings{.given = layer_settings(run, model_settings)};
  bind_all(settings, {settings.given, Binder::Direction::kRead});
  if (change) {
    change(settings);
    // A changed value must keep to the same limits.
    for (const auto direction : {Binder::Direction::kWrite, Binder::Direction::kRead})
      bind_all(settings, {settings.given, direction});
  }
  settings.moments.ahead = settings.sample.ahead;
  settings.style_search.cut_cost = settings.director.cut_cost;
  settings.style_search.mid_word_cost = settings.director.mid_word_cost;
  // A network that sees the history has a pace of its own.
  settings.style_search.pace = settings.director.pace;
  settings.style_search.pace.tiring = settings.style_search.pace.brief_cost = 0;
  const SwitchShape& model = settings.model;
  if (model.width % 2 != 0 || model.width % model.heads != 0) {
    fail("the setting model.width is {}; use an even multiple of model.heads, which is {}", model.width, model.heads);
  }
  return settings;
}

}  // namespace sav
