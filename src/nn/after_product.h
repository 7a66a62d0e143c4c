#pragma once

namespace sav {

/// What is done to a linear layer's result while that is still in the cache.
enum class AfterProduct { kNothing, kGelu, kSilu, kMultiply, kAdd };

}  // namespace sav
