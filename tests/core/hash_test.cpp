#include "core/hash.h"

#include <gtest/gtest.h>

#include "core/stable_id.h"
#include "support/scratch.h"

namespace sav::testing {
namespace {

// Stored corpora and edit files depend on these values. They are the algorithms' published test vectors.
TEST(Hash, IsXxh3) {
  EXPECT_EQ(hash_bytes(""), "99aa06d3014798d86001c324468d497f");
  EXPECT_EQ(hash_to_integer(""), 0x2d06800538d394c2U);
}

TEST(StableId, IsFnv1a) { EXPECT_EQ(StableId().add("foo").add("bar").hex(), "85944171f73967e8"); }

TEST(Hash, OfAFileIsThatOfItsBytes) {
  const Scratch scratch;
  for (const size_t size : {0, 1, 1 << 20, (2 << 20) + 1}) {
    std::string bytes(size, '\0');
    for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(i % 251);
    EXPECT_EQ(hash_file(scratch.write("file", bytes)), hash_bytes(bytes)) << size;
  }
}

}  // namespace
}  // namespace sav::testing
