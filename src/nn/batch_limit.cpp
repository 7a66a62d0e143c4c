#include "nn/batch_limit.h"

#include <c10/util/Exception.h>
#include <spdlog/spdlog.h>

#include "core/text.h"
#include "sav/error.h"

namespace sav {

void BatchLimit::fit(const std::function<void(int64_t)>& attempt) {
  for (int64_t tried = most_; tried > 1; tried = most_) {
    try {
      return attempt(tried);
    } catch (const c10::OutOfMemoryError&) {
      if (!most_.compare_exchange_strong(tried, tried / 2)) continue;
      spdlog::warn("the GPU is out of memory; going on with {} at a time", counted(tried / 2, unit_));
    }
  }
  within_gpu_memory(remedy_, [&] { attempt(1); });
}

void within_gpu_memory(const std::string& remedy, const std::function<void()>& work) {
  try {
    work();
  } catch (const c10::OutOfMemoryError& error) {
    spdlog::debug(error.what_without_backtrace());
    throw SystemError(fmt::format("the GPU is out of memory; {}, or pass `device` cpu", remedy));
  }
}

}  // namespace sav
