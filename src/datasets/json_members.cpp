#include "datasets/json_members.h"

#include <fstream>

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "core/progress.h"

namespace sav {
namespace {

constexpr size_t kChunkBytes = 1 << 20;
constexpr int64_t kMaxMemberBytes = 64 << 20;
constexpr size_t kMaxKeyBytes = 256;

class MemberScanner {
 public:
  MemberScanner(const std::string& within, const std::function<void(const std::string&, ByteSpan)>& visit)
      : within_(within), visit_(visit), member_depth_(within.empty() ? 1 : 2) {}

  void scan(std::string_view chunk) {
    for (const char byte : chunk) {
      if (in_string_) {
        scan_string(byte);
      } else {
        scan_structure(byte);
      }
      ++position_;
    }
  }

  [[nodiscard]] bool is_whole() const { return opened_ && depth_ == 0 && !in_string_; }

 private:
  void scan_string(char byte) {
    in_string_ = escaped_ || byte != '"';
    escaped_ = !escaped_ && byte == '\\';
    if (in_string_ && depth_ <= member_depth_ && text_.size() < kMaxKeyBytes) text_ += byte;
  }

  void scan_structure(char byte) {
    const bool among_members = depth_ == member_depth_ && (within_.empty() || outer_key_ == within_);
    switch (byte) {
      case '"':
        in_string_ = true;
        text_.clear();
        break;
      case ':':
        if (depth_ == 1) outer_key_ = text_;
        if (!among_members) return;
        key_ = text_;
        begin_member();
        return;
      case ',':
      case '}':
      case ']':
        if (among_members && has_value_) visit_(key_, {begin_, position_});
        if (among_members) begin_member();
        if (byte != ',') --depth_;
        return;
      case '{':
      case '[':
        opened_ = true;
        if (++depth_ != member_depth_) break;
        begin_member();
        return;
      case ' ':
      case '\t':
      case '\r':
      case '\n':
        return;
      default:
        break;
    }
    has_value_ = true;
  }

  void begin_member() {
    begin_ = position_ + 1;
    has_value_ = false;
  }

  const std::string& within_;
  const std::function<void(const std::string&, ByteSpan)>& visit_;
  const int64_t member_depth_;
  int64_t position_ = 0, depth_ = 0, begin_ = 0;
  bool in_string_ = false, escaped_ = false, has_value_ = false, opened_ = false;
  std::string text_;  ///< The last string that may be a key.
  std::string key_, outer_key_;
};

}  // namespace

void scan_json_members(const fs::path& file, const std::string& within,
                       const std::function<void(const std::string&, ByteSpan)>& visit) {
  require_file(file);
  std::ifstream stream(file, std::ios::binary);
  MemberScanner scanner(within, visit);
  Progress progress("Reading " + file.filename().string(), static_cast<int64_t>(fs::file_size(file)));
  std::string chunk(kChunkBytes, '\0');
  while (stream.read(chunk.data(), kChunkBytes).gcount() > 0) {
    scanner.scan({chunk.data(), static_cast<size_t>(stream.gcount())});
    progress.advance(stream.gcount());
  }
  if (!scanner.is_whole()) fail_in(file, "is cut short, or is not JSON; download and unpack it again");
}

nlohmann::json read_json_member(const fs::path& file, ByteSpan place) {
  const std::string name = fmt::format("{}, from byte {}", file.string(), place.begin);
  if (place.length() > kMaxMemberBytes)
    fail_in(name, "an entry is over {} MB; check that it is the right file", kMaxMemberBytes >> 20);
  std::string text(place.length(), '\0');
  if (!std::ifstream(file, std::ios::binary).seekg(place.begin).read(text.data(), place.length())) {
    fail_in(file, "changed while it was in use; run again");
  }
  return parse_json(with_nulls(text), name);
}

}  // namespace sav
