#include "encoders/people_heads.h"

#include <ATen/ATen.h>

#include "core/hash.h"
#include "features/people.h"

namespace sav {
namespace {

constexpr int64_t kMaps = 3;           ///< Person, head and hands.
constexpr int64_t kProbabilities = 6;  ///< Frontality follows them.
static_assert(kProbabilities + 1 + kMaps * sizeof(Place) / sizeof(float) == kPeopleColumns);

/// Part of the id. Raise it when the same weights would give other columns.
constexpr std::string_view kVersion = "2";

/// `maps` [frames, maps, rows, columns].
at::Tensor blurred(const at::Tensor& maps) { return at::avg_pool2d(maps, 3, 1, 1); }

/// Weights of the patches round the highest peak of each map, since the centre of two far hands is on neither. Hands
/// that work together lie within the radius. `maps` and the result are [frames, maps, patches].
at::Tensor strongest_blobs(const at::Tensor& maps, int64_t rows, int64_t columns) {
  const at::Tensor peaks =
      (blurred(maps.unflatten(2, {rows, columns})).flatten(2) + 0.1 * maps).argmax(2, /*keepdim=*/true);
  const at::Tensor patches = at::arange(rows * columns, peaks.options());
  const at::Tensor across = patches % columns - peaks % columns;
  const at::Tensor down = patches.floor_divide(columns) - peaks.floor_divide(columns);
  constexpr double kRadius = 0.293;  // Of the side of a square picture with as many patches.
  return maps.square() * (across.square() + down.square() < kRadius * kRadius * static_cast<double>(rows * columns));
}

/// A Place for each map. `weights` is [frames, maps, patches].
at::Tensor places(const at::Tensor& weights, const at::Tensor& areas, int64_t rows, int64_t columns) {
  const at::Tensor shares = weights / weights.sum(2, /*keepdim=*/true);
  const auto centres = [&](int64_t count) { return (at::arange(count, shares.options()) + 0.5) / count; };
  const at::Tensor grid = at::stack({centres(columns).repeat(rows), centres(rows).repeat_interleave(columns)}, 1);
  const at::Tensor centre = shares.matmul(grid);
  const at::Tensor variance = (shares.matmul(grid.square()) - centre.square()).clamp_min(0);
  return at::cat({centre, (12 * variance).sqrt().clamp_max(1), areas.unsqueeze(2)}, 2).flatten(1);
}

}  // namespace

PeopleHeads::PeopleHeads(const Weights& weights) : id_(kVersion) {
  const auto load = [&](const std::string& name, int64_t outputs, int64_t inputs) {
    const at::Tensor weight = (weights / name).get("weight", {outputs, inputs}).to(at::kFloat);
    const at::Tensor bias = (weights / name).get("bias", {weight.size(0)}).to(at::kFloat);
    const at::Tensor all = at::cat({weight.flatten(), bias});
    id_ = hash_bytes(id_ + hash_bytes({static_cast<const char*>(all.const_data_ptr()), all.nbytes()}));
    return Layer{weight, bias};
  };
  hidden_ = load("hidden", -1, -1);
  maps_ = load("maps", kMaps, hidden_.weight.size(0));
  frame_ = load("frame", kProbabilities + 1, (1 + kMaps) * hidden_.weight.size(1) + 2 * kMaps);
}

PeopleHeads PeopleHeads::on(c10::Device device) const {
  PeopleHeads placed = *this;
  for (Layer* layer : {&placed.hidden_, &placed.maps_, &placed.frame_})
    *layer = {layer->weight.to(device), layer->bias.to(device)};
  return placed;
}

at::Tensor PeopleHeads::look(const at::Tensor& tokens, int64_t rows, int64_t columns) const {
  const auto apply = [](const Layer& layer, const at::Tensor& inputs) {
    return at::linear(inputs, layer.weight, layer.bias);
  };
  const at::Tensor patches = tokens.slice(1, 1);
  const at::Tensor logits = apply(maps_, at::gelu(apply(hidden_, patches))).transpose(1, 2);  // [frames, maps, patches]
  const at::Tensor maps = logits.sigmoid().clamp_min(1e-9), areas = maps.mean(2);

  // Blurring leaves the highest peak on the largest person, and the power fades the others.
  const at::Tensor crowd = blurred(blurred(maps.select(1, 0).reshape({-1, 1, rows, columns}))).flatten(1);
  const at::Tensor largest = (crowd / crowd.amax(1, /*keepdim=*/true)).pow(3);
  const at::Tensor weights = maps * at::stack({largest, largest, maps.select(1, 2)}, 1);
  const at::Tensor shares = weights / weights.sum(2, /*keepdim=*/true);

  const at::Tensor answers =
      apply(frame_, at::cat({tokens.select(1, 0), shares.bmm(patches).flatten(1), logits.amax(2), areas.log()}, 1));
  const at::Tensor blobs = at::cat({weights.slice(1, 0, 1), strongest_blobs(maps.slice(1, 1), rows, columns)}, 1);
  return at::cat({answers.slice(1, 0, kProbabilities).sigmoid(), answers.slice(1, kProbabilities),
                  places(blobs, areas, rows, columns)},
                 1);
}

}  // namespace sav
