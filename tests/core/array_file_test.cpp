#include "core/array_file.h"

#include "core/files.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav::testing {
namespace {

using ::testing::ElementsAre;

/// A file as the format's specification lays it out: the header's length in eight bytes, the header, the data.
std::string safetensors(const std::string& header, const std::string& data) {
  return static_cast<char>(header.size()) + std::string(7, '\0') + header + data;
}

TEST(ArrayFile, ReadsAFileThatIsLaidOutByHand) {
  const std::string bytes = safetensors(
      R"({"__metadata__":{"by":"hand"},"a":{"dtype":"I16","shape":[1,2],"data_offsets":[0,4]}})", "\x01\x01\xff\xff");
  const ArrayFile file = parse_array_file(bytes, "a.safetensors");
  EXPECT_EQ(file.metadata.at("by"), "hand");
  EXPECT_THAT(file.arrays.at("a").shape, ElementsAre(1, 2));
  EXPECT_THAT(values_of<int16_t>(file.arrays.at("a")), ElementsAre(257, -1));
  EXPECT_FALSE(file.has_checksum());
  EXPECT_FALSE(file.is_intact());
}

TEST(ArrayFile, AnArrayIsAlignedAndOutlivesItsFile) {
  const Scratch scratch;
  Array wide = array_of(std::vector{0.5, -2.0});
  wide.dtype = "F64";
  wide.shape = {2};
  write_array_file(
      scratch / "a",
      {{{"a", array_of(std::vector<int8_t>{1, 2, 3})}, {"b", wide}, {"empty", array_of(std::vector<float>{})}}});
  EXPECT_TRUE(values_of<float>(read_array_file(scratch / "a").arrays.at("empty")).empty());
  const Array read = read_array_file(scratch / "a").arrays.at("b");
  fs::remove(scratch / "a");
  EXPECT_THAT(values_of<double>(read), ElementsAre(0.5, -2.0));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(read.bytes.data()) % alignof(double), 0U);
}

TEST(ArrayFile, TheChecksumCoversValuesShapesAndMetadata) {
  ArrayFile whole{{{"a", array_of(std::vector<int16_t>{1, 2, 3})}}, {{"note", "x"}}};
  whole.add_checksum();
  EXPECT_TRUE(whole.is_intact());
  std::vector<ArrayFile> changed(3, whole);
  changed[0].arrays["a"] = array_of(std::vector<int16_t>{1, 2, 4});
  changed[1].arrays["a"].shape = {2, 3};
  changed[2].metadata["note"] = "y";
  for (const ArrayFile& file : changed) EXPECT_FALSE(file.is_intact());
}

TEST(ArrayFile, DamageIsRefusedWithItsCause) {
  const auto parsing = [](const std::string& bytes) { return [bytes] { parse_array_file(bytes, "bad.safetensors"); }; };
  const auto one_array = [](const std::string& dtype, const std::string& shape, const std::string& data) {
    return safetensors(R"({"a":{"dtype":")" + dtype + R"(","shape":)" + shape + R"(,"data_offsets":[0,4]}})", data);
  };
  EXPECT_THAT(parsing("abc"), fails_with("bad.safetensors", "no header"));
  EXPECT_THAT(parsing(one_array("U8", "[4]", "abcd").substr(0, 20)), fails_with("no whole header"));
  EXPECT_THAT(parsing(safetensors("[1]", "")), fails_with("header cannot be read"));
  EXPECT_THAT(parsing(one_array("U8", "[4]", "abc")), fails_with("ends before tensor a"));
  EXPECT_THAT(parsing(one_array("U8", "[5]", "abcd")), fails_with("shape of a"));
  EXPECT_THAT(parsing(one_array("F8_E4M3", "[4]", "abcd")), fails_with("F8_E4M3"));
}

}  // namespace
}  // namespace sav::testing
