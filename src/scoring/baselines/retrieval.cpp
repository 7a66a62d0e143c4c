#include "scoring/baselines/retrieval.h"

#include <random>

#include <ATen/ATen.h>

#include "core/progress.h"
#include "nn/values.h"
#include "samples/sample.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Far enough back to be the frame before a cut at the query's time.
constexpr Time kJustBefore = 20ms;
constexpr int64_t kQueriesAtOnce = 256;

/// The embeddings of those queries that have the input.
struct Embedded {
  std::vector<size_t> queries;
  at::Tensor rows;
};

std::optional<size_t> sentence_of(const NarrationFeatures& narration, Time time, const RetrievalOptions& options) {
  if (options.input == RetrievalInput::kNextWords) return narration.overlapping_most({time, time + options.ahead});
  return narration.last_ended({time - options.narration_span, time});
}

/// The features of the latest frame before the query, if there is one.
std::optional<at::Tensor> last_picture(const AnalyzedShoot& analyzed, const ViewQuery& query) {
  const Token last =
      build_sample(analyzed, query, {.frames_span = 1s, .past_words = false, .next_words = false}).back();
  return last.input == Input::kPastFrames ? std::optional(last.rows[last.row]) : std::nullopt;
}

Embedded embed(const AnalyzedShoot& analyzed, std::span<const ViewQuery> queries, const RetrievalOptions& options) {
  const Embedder* embedder = options.embedder;
  Embedded result;
  std::vector<CameraTime> frames;
  std::vector<std::string> sentences;
  std::vector<at::Tensor> own_rows;
  at::Tensor sentence_means;
  for (size_t i = 0; i < queries.size(); ++i) {
    const ViewQuery& query = queries[i];
    if (options.input != RetrievalInput::kLastFrame) {
      const std::optional<size_t> sentence = sentence_of(analyzed.narration, query.time, options);
      if (!sentence) continue;
      if (embedder != nullptr) {
        sentences.push_back(analyzed.narration.texts.at(*sentence));
      } else {
        if (!sentence_means.defined()) sentence_means = analyzed.narration.sentence_means();
        own_rows.push_back(sentence_means[static_cast<int64_t>(*sentence)]);
      }
    } else if (embedder != nullptr) {
      if (query.history.empty()) continue;
      frames.push_back({query.history.back().camera, query.history.back().span.end - kJustBefore});
    } else {
      const std::optional<at::Tensor> picture = last_picture(analyzed, query);
      if (!picture) continue;
      own_rows.push_back(*picture);
    }
    result.queries.push_back(i);
  }
  if (!own_rows.empty()) result.rows = unit_rows(at::stack(own_rows));
  if (!frames.empty()) result.rows = embedder->frames(analyzed.shoot, frames);
  if (!sentences.empty()) result.rows = embedder->sentences(sentences);
  return result;
}

/// Scores the queries that have an input, and leaves the rest undecided.
class EmbeddingModel : public ViewModel {
 public:
  using Judge = std::function<at::Tensor(const AnalyzedShoot&, std::span<const ViewQuery>, const Embedded&)>;

  EmbeddingModel(const AnalyzedShoot& analyzed, const RetrievalOptions& options, Judge judge)
      : analyzed_(analyzed), options_(options), judge_(std::move(judge)) {}

  [[nodiscard]] Time memory() const override { return options_.input == RetrievalInput::kLastFrame ? 1s : Time{}; }

  std::vector<float> p_ego(std::span<const ViewQuery> queries) override {
    std::vector<float> answers(queries.size(), 0.5F);
    const Embedded embedded = embed(analyzed_, queries, options_);
    if (embedded.queries.empty()) return answers;
    const std::vector<float> judged = to_values(judge_(analyzed_, queries, embedded));
    for (size_t i = 0; i < judged.size(); ++i) answers[embedded.queries[i]] = judged[i];
    return answers;
  }

 private:
  const AnalyzedShoot& analyzed_;
  RetrievalOptions options_;
  Judge judge_;
};

ScorerFactory named(std::string name, const RetrievalOptions& options, const EmbeddingModel::Judge& judge) {
  return {std::move(name),
          [options, judge](const AnalyzedShoot& analyzed, const auto& /*cues*/, std::optional<Time> /*edit_start*/) {
            return std::make_shared<EmbeddingModel>(analyzed, options, judge);
          }};
}

}  // namespace

RetrievalBank gather_bank(const ShootSet& training, int64_t size, uint64_t seed, const RetrievalOptions& options) {
  uint64_t total = 0;
  for (const std::string& key : training.keys) total += training.load(key)->moments.size();
  std::mt19937_64 random(seed);
  std::vector<at::Tensor> rows;
  std::vector<float> p_ego;
  Progress progress("Embedding training samples", std::ssize(training.keys));
  for (const std::string& key : training.keys) {
    const std::shared_ptr<const LabelledShoot> labelled = training.load(key);
    std::vector<ViewQuery> queries;
    std::vector<View> targets;
    for (const Moment& moment : labelled->moments) {
      if (std::cmp_greater_equal(random() % total, size)) continue;
      queries.push_back(labelled->query(moment, 1s));
      targets.push_back(moment.target);
    }
    const Embedded embedded = embed(labelled->analyzed, queries, options);
    if (embedded.rows.defined()) rows.push_back(embedded.rows);
    for (const size_t i : embedded.queries) p_ego.push_back(targets[i] == View::kEgo ? 1 : 0);
    progress.advance();
  }
  return {rows.empty() ? at::empty({0, 0}) : at::cat(rows), at::tensor(p_ego)};
}

ScorerFactory retrieval_baseline(RetrievalBank bank, const RetrievalOptions& options) {
  constexpr std::array kNames{"retrieval-f", "retrieval-n", "retrieval-next"};
  const auto nearest = [bank = std::move(bank)](const AnalyzedShoot&, std::span<const ViewQuery>,
                                                const Embedded& embedded) {
    if (bank.p_ego.numel() == 0) return at::full({embedded.rows.size(0)}, 0.5F);
    std::vector<at::Tensor> labels;
    for (const at::Tensor& rows : embedded.rows.split(kQueriesAtOnce)) {
      labels.push_back(bank.p_ego.index_select(0, rows.mm(bank.embeddings.t()).argmax(1)));
    }
    return at::cat(labels);
  };
  return named(kNames.at(static_cast<size_t>(options.input)), options, nearest);
}

ScorerFactory view_select_baseline(const Embedder& embedder, Time ahead) {
  const auto compare = [&embedder, ahead](const AnalyzedShoot& analyzed, std::span<const ViewQuery> queries,
                                          const Embedded& words) {
    const int64_t slots = std::max<int64_t>(analyzed.rate.nearest_frame(ahead), 1);
    std::vector<CameraTime> frames;
    for (const size_t i : words.queries) {
      for (const int camera : {queries[i].ego_camera, queries[i].exo_camera}) {
        for (int64_t slot = 0; slot < slots; ++slot)
          frames.push_back({camera, queries[i].time + analyzed.rate.time_of(slot)});
      }
    }
    // [queries, ego then exo]
    const at::Tensor likeness = unit_rows(embedder.frames(analyzed.shoot, frames).unflatten(0, {-1, 2, slots}).mean(2))
                                    .matmul(words.rows.unsqueeze(2))
                                    .squeeze(2);
    return (embedder.logit_scale() * (likeness.select(1, 0) - likeness.select(1, 1))).sigmoid();
  };
  return named("clip-viewselect", {.input = RetrievalInput::kNextWords, .ahead = ahead, .embedder = &embedder},
               compare);
}

}  // namespace sav
