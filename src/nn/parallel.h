#pragma once

#include <cstdint>

#include <c10/util/FunctionRef.h>

namespace sav {

/// Shares the numbers below `count` among LibTorch's threads, in ranges of at least `grain`. at::parallel_for() is
/// inline, and so runs on one thread unless its caller is built with the very OpenMP that LibTorch has.
void in_parallel(int64_t count, int64_t grain, c10::function_ref<void(int64_t begin, int64_t end)> work);

}  // namespace sav
