#include "samples/sample.h"

#include <array>
#include <cmath>

#include <ATen/ATen.h>

#include "core/seeds.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr Time kTimeBin = 250ms;

/// A sampled picture may be of a frame that begins a millisecond after the sample's time, and so after a cut.
constexpr Time kSampleSlack = 2ms;

int view_index(View view) { return 1 + static_cast<int>(view); }

class SampleBuilder {
 public:
  SampleBuilder(const AnalyzedShoot& analyzed, const ViewQuery& query, const SampleOptions& options)
      : analyzed_(analyzed), query_(query), options_(options), spans_(analyzed.narration.spans) {
    past_end_ = analyzed.narration.ended_by(query.time);
    past_begin_ = past_end_;
    for (int64_t rows = 0; options.past_words && past_begin_ > 0; --past_begin_) {
      rows += row_count(past_begin_ - 1, options.past_rows);
      if (rows > options.past_rows || spans_[past_begin_ - 1].end <= query.time - options.narration_span) break;
    }
    origin_ = past_begin_ < past_end_ ? spans_[past_begin_].begin : query.time - options.narration_span;
  }

  std::vector<Token> build() && {
    const int frame_slots = static_cast<int>(analyzed_.rate.nearest_frame(options_.frames_span));
    const int past_words_end = 1 + frame_slots + options_.past_rows;
    if (options_.frames) add_past_frames(frame_slots);
    add_past_words(past_words_end);
    if (options_.next_words) add_next_words(past_words_end);
    if (options_.candidates) add_candidates(past_words_end + options_.next_rows);
    return std::move(tokens_);
  }

 private:
  /// Slots count back from the query's time, not from the sampling grid: a time off the grid would betray a cut.
  void add_past_frames(int slots) {
    for (int slot = 0; slot < slots; ++slot) {
      const Time slot_end = query_.time - analyzed_.rate.time_of(slots - 1 - slot);
      for (const Showing& shot : query_.history) {
        add_frame(Input::kPastFrames, shot.camera,
                  {slot_end - analyzed_.rate.time_of(1) - kSampleSlack, slot_end - kSampleSlack}, 1 + slot,
                  {shot.span.begin - kSampleSlack, shot.span.end - kSampleSlack});
      }
    }
  }

  void add_candidates(int position) {
    for (const auto& [input, camera] :
         {std::pair(Input::kEgoFrames, query_.ego_camera), std::pair(Input::kExoFrames, query_.exo_camera)}) {
      for (int64_t slot = 0; slot < analyzed_.rate.nearest_frame(options_.ahead); ++slot, ++position) {
        const Time begin = query_.time + analyzed_.rate.time_of(slot) - kSampleSlack;
        if (camera >= 0) add_frame(input, camera, {begin, begin + analyzed_.rate.time_of(1)}, position);
      }
    }
  }

  /// The camera's sample in `slot`, if it has one and that lies `within`.
  void add_frame(Input input, int camera, TimeSpan slot, int position, TimeSpan within = {-kMaxTime, kMaxTime}) {
    if (slot.overlap(within).empty() || tokens_.back().position == position) return;
    const Camera& source = analyzed_.shoot.cameras[camera];
    for (size_t index = 0; index < source.clips.size(); ++index) {
      const Clip& clip = source.clips[index];
      const at::Tensor& rows = analyzed_.frames[camera][index].picture;
      const auto row = static_cast<int64_t>(std::ceil(to_seconds(clip.to_file(slot.end)) * analyzed_.rate.fps())) - 1;
      if (row < 0 || row >= rows.size(0) || !within.contains(clip.to_shoot(analyzed_.rate.time_of(row)))) continue;
      if (clip.part && !clip.part->contains(analyzed_.rate.time_of(row))) continue;
      tokens_.push_back({input, rows, row, options_.views ? view_index(source.view) : 0,
                         options_.frame_time ? time_index(slot) : 0, position, age_of(slot.end + kSampleSlack)});
      return;
    }
  }

  void add_past_words(int end_position) {
    int position = end_position;
    for (size_t i = past_begin_; i < past_end_; ++i) position -= row_count(i, options_.past_rows);
    for (size_t i = past_begin_; i < past_end_; ++i) {
      position =
          add_sentence(Input::kPastWords, i, options_.past_rows, options_.views ? view_during(spans_[i]) : 0, position);
    }
  }

  void add_next_words(int position) {
    const std::optional<size_t> next =
        analyzed_.narration.overlapping_most({query_.time, query_.time + options_.ahead});
    if (next) add_sentence(Input::kNextWords, *next, options_.next_rows, 0, position);
  }

  /// Returns the position after it.
  int add_sentence(Input input, size_t sentence, int most_rows, int view, int position) {
    const NarrationFeatures& narration = analyzed_.narration;
    for (int i = 0; i < row_count(sentence, most_rows); ++i) {
      tokens_.push_back({input, narration.states, narration.first_rows[sentence] + i, view,
                         time_index(spans_[sentence]), position++, age_of(spans_[sentence].end)});
    }
    return position;
  }

  [[nodiscard]] int row_count(size_t sentence, int most) const {
    const std::vector<int64_t>& first_rows = analyzed_.narration.first_rows;
    return static_cast<int>(std::min<int64_t>(first_rows[sentence + 1] - first_rows[sentence], most));
  }

  /// The view that was on screen longest; none if nothing was.
  [[nodiscard]] int view_during(TimeSpan span) const {
    std::array<Time, 3> shown{};
    for (const Showing& shot : query_.history) {
      shown[view_index(analyzed_.shoot.cameras[shot.camera].view)] +=
          std::max(Time{}, shot.span.overlap(span).length());
    }
    return static_cast<int>(std::ranges::max_element(shown) - shown.begin());
  }

  [[nodiscard]] Time age_of(Time end) const { return std::max(Time{}, query_.time - end); }

  [[nodiscard]] int time_index(TimeSpan span) const {
    const int64_t bin = (span.middle() - origin_) / kTimeBin;
    return static_cast<int>(std::clamp<int64_t>(1 + bin, 1, options_.time_rows() - 1));
  }

  const AnalyzedShoot& analyzed_;
  const ViewQuery& query_;
  const SampleOptions& options_;
  const std::vector<TimeSpan>& spans_;
  size_t past_begin_ = 0, past_end_ = 0;  ///< The sentences that are past narrations.
  Time origin_{};
  std::vector<Token> tokens_{Token{}};
};

at::Tensor gather_rows(const std::vector<const Token*>& tokens) {
  const int64_t width = tokens.front()->rows.size(1);
  at::Tensor gathered = at::empty({std::ssize(tokens), width}, at::kHalf);
  at::Half* next = gathered.data_ptr<at::Half>();
  for (const Token* token : tokens) {
    next = std::copy_n(token->rows.const_data_ptr<at::Half>() + token->row * token->rows.stride(0), width, next);
  }
  return gathered;
}

}  // namespace

int64_t SampleOptions::time_rows() const { return 2 + (narration_span + ahead) / kTimeBin; }

std::vector<Token> build_sample(const AnalyzedShoot& analyzed, const ViewQuery& query, const SampleOptions& options) {
  return SampleBuilder(analyzed, query, options).build();
}

TensorMap collate(const std::vector<std::vector<Token>>& samples, std::span<const uint64_t> seeds) {
  const int64_t count = std::ssize(samples);
  const int64_t length = std::ssize(*std::ranges::max_element(samples, {}, &std::vector<Token>::size));
  std::vector<int64_t> view, time, position, slots, dropout_keys, token_of_slot(count * length),
      age_ms(count * length, -1);
  TensorMap batch;
  for (size_t input = 0; input < kInputNames.size(); ++input) {
    std::vector<const Token*> of_input;
    for (int64_t sample = 0; sample < count; ++sample) {
      for (int64_t i = 0; i < std::ssize(samples[sample]); ++i) {
        const Token& token = samples[sample][i];
        if (token.input != static_cast<Input>(input)) continue;
        const int64_t slot = sample * length + i;
        // Padding repeats [CLS], and is masked.
        std::fill_n(&token_of_slot[slot], i == 0 ? length : 1, std::ssize(slots));
        age_ms[slot] = token.age / 1ms;
        slots.push_back(slot);
        view.push_back(token.view);
        time.push_back(token.time);
        position.push_back(token.position);
        if (!seeds.empty()) dropout_keys.push_back(static_cast<int64_t>(derived_seed(seeds[sample], i) >> 32));
        of_input.push_back(&token);
      }
    }
    if (input > 0 && !of_input.empty()) batch[kInputNames[input]] = gather_rows(of_input);
  }
  const at::Tensor ages = at::tensor(age_ms).view({count, length});
  batch.insert({{"view", at::tensor(view)},
                {"time", at::tensor(time)},
                {"position", at::tensor(position)},
                {"slot", at::tensor(slots)},
                {"token", at::tensor(token_of_slot).view({count, length})},
                {"age_ms", ages.clamp_min(0)},
                {"present", ages.ge(0)}});
  if (!seeds.empty()) batch["dropout_keys"] = at::tensor(dropout_keys);
  return batch;
}

}  // namespace sav
