// tensor_benchmark frames|text|speech|training DEVICE PRECISION FOLDER SETTING
// Our side of scripts/benchmark. Reads inputs.safetensors and writes ours.safetensors in FOLDER, and prints the seconds
// of each round. SETTING is an encoder's folder or, for training, a JSON file of settings.

#include <chrono>
#include <functional>
#include <iostream>

#include <ATen/ATen.h>
#include <fmt/ranges.h>

#include "core/files.h"
#include "core/json_file.h"
#include "core/seeds.h"
#include "core/workers.h"
#include "encoders/dinov2.h"
#include "encoders/frame_pooling.h"
#include "encoders/llama.h"
#include "encoders/text_batching.h"
#include "encoders/whisper/greedy_decoder.h"
#include "nn/transfer.h"
#include "nn/values.h"
#include "support/precision.h"
#include "train/stepper.h"
#include "train/switch_task.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr int kRounds = 3;
constexpr auto kLongRound = 8s;

/// After a round to warm up; a long round is timed once. `work` ends by reading its result, so a GPU has finished too.
void time_rounds(const std::function<void()>& work) {
  work();
  for (int round = 0; round < kRounds; ++round) {
    const auto began = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    fmt::print("{}\n", taken.count());
    if (taken > kLongRound) return;
  }
}

template <class Encoder>
Encoder load_encoder(const fs::path& folder, const Compute& compute) {
  return {ModelConfig(folder, read_json(folder / "config.json")), Weights::read(folder, {folder / "model.safetensors"}),
          compute};
}

/// In the batches and threads that the tools use.
TensorMap encode_frames(const TensorMap& inputs, const fs::path& model, const Compute& compute) {
  const auto encoder = load_encoder<Dinov2>(model, compute);
  const FrameBatching batching = frame_batching(compute);
  const at::Tensor pixels = at::cat({inputs.at("pixels").narrow(0, 0, 1), inputs.at("pixels")});
  std::vector<FrameFeatures> batches((pixels.size(0) - 2) / batching.frames + 1);
  time_rounds([&] {
    std::atomic<int64_t> next = 0;
    const auto take_turns = [&] {
      run_operators_on_this_thread();
      const OwnStream stream(compute.device);
      for (int64_t i = next++; i < std::ssize(batches); i = next++) {
        batches[i] = describe_frames(encoder, {}, pixels.slice(0, i * batching.frames, (i + 1) * batching.frames + 1));
      }
    };
    Workers(batching.threads, take_turns, [] {}).finish();
  });
  return {{"features", FrameFeatures::join(batches).picture}};
}

std::vector<std::vector<int64_t>> sentences_of(const TensorMap& inputs) {
  std::vector<std::vector<int64_t>> sentences;
  for (const at::Tensor& ids : inputs.at("ids").split_with_sizes(to_values<int64_t>(inputs.at("lengths")))) {
    sentences.push_back(to_values<int64_t>(ids));
  }
  return sentences;
}

TensorMap encode_text(const TensorMap& inputs, const fs::path& model, const Compute& compute) {
  const auto encoder = load_encoder<Llama>(model, compute);
  const std::vector<std::vector<int64_t>> sentences = sentences_of(inputs);
  const at::Tensor means = at::empty({std::ssize(sentences), encoder.width()});
  time_rounds([&] {
    encode_sequences(encoder, sentences,
                     [&](size_t index, const at::Tensor& states) { means[index] = states.mean(0); });
  });
  return {{"features", means}};
}

/// From sound to timed tokens, which are padded with -1.
TensorMap decode_speech(const TensorMap& inputs, const fs::path& model, const Compute& compute) {
  GreedyDecoder decoder(load_encoder<Whisper>(model, compute),
                        GenerationConfig::read(model, read_json(model / "generation_config.json"),
                                               ModelConfig(model, read_json(model / "config.json"))));
  std::vector<SoundWindow> windows;
  for (const at::Tensor& samples : inputs.at("samples").unbind()) windows.push_back({to_values(samples), "en"});
  std::vector<DecodedWindow> decoded;
  time_rounds([&] { decoded = decoder.decode(windows); });
  const int64_t length = decoder.config().max_length;
  std::vector<int64_t> ids(decoded.size() * length, -1);
  for (size_t i = 0; i < decoded.size(); ++i) {
    std::ranges::transform(decoded[i].tokens, &ids[i * length], &DecodedToken::id);
  }
  return {{"tokens", at::tensor(ids).view({-1, length})}};
}

/// A video with the inputs' features and sentences, which changes view every 7 s.
ShootSet shoots_of(const TensorMap& inputs, FrameRate rate) {
  CorpusVideo video{.source = "/video.mp4", .duration = rate.time_of(inputs.at("frames").size(0))};
  video.frames.picture = inputs.at("frames");
  video.narration = {.first_rows = to_values<int64_t>(inputs.at("first_rows")), .states = inputs.at("states")};
  for (const at::Tensor& span : inputs.at("spans_s").unbind()) {
    video.narration.spans.push_back({from_seconds(span[0].item<double>()), from_seconds(span[1].item<double>())});
  }
  std::vector<LabelledSpan> shots;
  for (Time time{}; time < video.duration; time += 7s) {
    shots.push_back({{time, std::min<Time>(time + 7s, video.duration)}, static_cast<float>(shots.size() % 2)});
  }
  auto labelled = std::make_shared<const LabelledShoot>(label_edited_video(video, rate, shots, shots, {}));
  return {{"video"}, [labelled](const std::string&) { return labelled; }};
}

/// Times whole steps, with the drawing of their samples. Gives the peer the first weights and those steps' samples.
TensorMap train_detector(const TensorMap& inputs, const nlohmann::json& settings, const Compute& compute) {
  const nlohmann::json &shape = settings.at("model"), &train = settings.at("train");
  const SampleOptions sample{.past_rows = settings.at("sample").at("past_rows"),
                             .next_rows = settings.at("sample").at("next_rows"),
                             .frame_time = shape.at("frame_time")};
  const SwitchModel model(
      {inputs.at("frames").size(1), inputs.at("states").size(1), sample.time_rows(), shape.at("width"),
       shape.at("layers"), shape.at("heads"), shape.at("mlp_width"), shape.at("own_projections"), shape.at("recency"),
       shape.at("dropout"), shape.at("input_dropout")},
      compute, /*seed=*/0);
  Ranks ranks;
  const ShootSet video = shoots_of(inputs, {settings.at("frames").at("per_second"), 1});
  const SwitchTask task(model, video, video, sample, {train.at("balance_switches")}, ranks);
  const StepOptions options{train.at("batch"), train.at("micro_batch"), train.at("weight_decay")};
  const int steps = settings.at("steps");

  TensorMap out;
  model.store(out);
  for (auto& [name, tensor] : out) tensor = tensor.to(at::kCPU, tensor.scalar_type(), false, /*copy=*/true);
  for (int step = 0, part = 0; step < steps; ++step) {
    for (int first = 0; first < options.batch; first += options.micro_batch, ++part) {
      std::vector<uint64_t> seeds(std::min(options.micro_batch, options.batch - first));
      for (size_t i = 0; i < seeds.size(); ++i) seeds[i] = derived_seed(derived_seed(options.seed, step), first + i);
      TensorMap samples = task.draw(seeds, 0);
      samples.erase("dropout_keys");
      if (part == 0) out["logits"] = model.logits(samples).cpu();
      for (const auto& [name, tensor] : samples) out[fmt::format("part{}.{}", part, name)] = tensor;
    }
  }
  Stepper stepper(task, options, ranks);
  time_rounds([&] {
    at::Tensor loss;
    for (int step = 0; step < steps; ++step) loss = stepper.step(step, train.at("rate"));
    if (!std::isfinite(loss.item<double>())) throw std::runtime_error("the loss is not finite");
  });
  return out;
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) try {
  using namespace sav;
  if (argc != 6)
    throw std::invalid_argument("usage: tensor_benchmark frames|text|speech|training DEVICE PRECISION FOLDER SETTING");
  const std::string work = argv[1];
  const Compute compute = choose_compute(argv[2], testing::precision_named(argv[3]));
  const fs::path folder = argv[4];
  const TensorMap inputs = read_safetensors(folder / "inputs.safetensors");
  write_array_file(folder / "ours.safetensors",
                   to_arrays(work == "frames"   ? encode_frames(inputs, argv[5], compute)
                             : work == "text"   ? encode_text(inputs, argv[5], compute)
                             : work == "speech" ? decode_speech(inputs, argv[5], compute)
                                                : train_detector(inputs, read_json(argv[5]), compute)));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
