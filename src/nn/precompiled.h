#pragma once

// The headers that make tensor code slow to compile. ATen alone covers inference, autograd and optimiser kernels, at
// half the cost of torch/torch.h.

#include <filesystem>

#include <ATen/ATen.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>
