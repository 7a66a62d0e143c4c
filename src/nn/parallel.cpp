#include "nn/parallel.h"

#include <ATen/ATen.h>
#include <ATen/TensorIterator.h>

namespace sav {

void in_parallel(int64_t count, int64_t grain, c10::function_ref<void(int64_t begin, int64_t end)> work) {
  // An iterator's loop is compiled into LibTorch. The place of a byte tells its number.
  at::Tensor bytes = at::empty({count}, at::kByte);
  const char* const first = static_cast<const char*>(bytes.const_data_ptr());
  const auto loop = [&](char** data, const int64_t* /*strides*/, int64_t size, int64_t /*rows*/) {
    work(data[0] - first, data[0] - first + size);
  };
  at::TensorIterator::borrowing_nullary_op(bytes).for_each(loop, grain);
}

}  // namespace sav
