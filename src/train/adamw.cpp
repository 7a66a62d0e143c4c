#include "train/adamw.h"

#include <ATen/ATen.h>
#include <c10/core/GradMode.h>

namespace sav {

AdamW::AdamW(const TensorMap& parameters, double weight_decay,
             const std::function<double(const std::string&)>& rate_scale) {
  for (const auto& [name, parameter] : parameters) {
    const Group kind{parameter.dim() > 1 && name.ends_with(".weight") ? weight_decay : 0,
                     rate_scale ? rate_scale(name) : 1};
    const auto alike = std::ranges::find_if(
        groups_, [&](const Group& known) { return known.decay == kind.decay && known.rate_scale == kind.rate_scale; });
    Group& group = alike == groups_.end() ? groups_.emplace_back(kind) : *alike;
    // Always defined, so that a step is the same whether or not its batch used the parameter.
    parameter.mutable_grad() = at::zeros_like(parameter);
    group.means.push_back(state_["mean." + name] = at::zeros_like(parameter));
    group.squares.push_back(state_["square." + name] = at::zeros_like(parameter));
    group.parameters.push_back(state_["parameter." + name] = parameter.set_requires_grad(true));
  }
  state_["steps"] = at::zeros({}, parameters.begin()->second.device());
}

void AdamW::step(double rate, double clip_norm) {
  const c10::NoGradGuard no_grad;
  const auto gradients_of = [](const Group& group) {
    std::vector<at::Tensor> gradients(group.parameters.size());
    std::ranges::transform(group.parameters, gradients.begin(), [](const at::Tensor& tensor) { return tensor.grad(); });
    return gradients;
  };
  std::vector<at::Tensor> all;
  for (const Group& group : groups_) std::ranges::copy(gradients_of(group), std::back_inserter(all));
  const at::Tensor norm = at::stack(at::_foreach_norm(all)).norm();
  at::_foreach_mul_(all, (clip_norm / (norm + 1e-6)).clamp_max(1));

  const at::Tensor& steps = state_["steps"].add_(1);
  for (const Group& group : groups_) {
    at::_fused_adamw_(group.parameters, gradients_of(group), group.means, group.squares, /*max_exp_avg_sqs=*/{},
                      std::vector(group.parameters.size(), steps), rate * group.rate_scale, /*beta1=*/0.9,
                      /*beta2=*/0.999, group.decay,
                      /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
  }
  at::_foreach_zero_(all);
}

void AdamW::restore(const Weights& state) {
  const c10::NoGradGuard no_grad;
  for (const auto& [name, tensor] : state_) tensor.copy_(state.get(name, tensor.sizes()));
}

}  // namespace sav
