#pragma once

#include <gmock/gmock.h>

#include "sav/error.h"

namespace sav::testing {

/// Matches a callable that throws an Error whose message holds every one of `parts`.
template <class... Parts>
auto fails_with(const Parts&... parts) {
  return ::testing::ThrowsMessage<Error>(::testing::AllOf(::testing::HasSubstr(parts)...));
}

}  // namespace sav::testing
