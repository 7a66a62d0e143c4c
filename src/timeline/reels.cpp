#include "timeline/reels.h"

#include <set>

#include "core/text.h"
#include "timeline/media_files.h"

namespace sav {
namespace {

constexpr size_t kMaxReelLength = 8;

/// Capitals and digits from the file's name, numbered if they are `taken`.
std::string new_reel(const std::filesystem::path& file, std::set<std::string>& taken) {
  std::string letters;
  for (const char c : to_lower(file.stem().string())) {
    if (c >= 'a' && c <= 'z') letters += static_cast<char>(c - 'a' + 'A');
    if (c >= '0' && c <= '9') letters += c;
  }
  if (letters.empty()) letters = "REEL";
  std::string reel = letters.substr(0, kMaxReelLength);
  for (int number = 2; !taken.insert(reel).second; ++number) {
    const std::string digits = std::to_string(number);
    reel = letters.substr(0, kMaxReelLength - digits.size()) + digits;
  }
  return reel;
}

}  // namespace

std::map<std::filesystem::path, std::string> reels_of(const Shoot& shoot) {
  std::set<std::string> taken{"AUX", "AX", "BARS", "BL", "BLACK", "BLK"};  // EDL readers reserve these names.
  std::map<std::filesystem::path, std::string> reels;
  for (const MediaInfo* media : files_of(shoot)) reels[media->path] = new_reel(media->path, taken);
  return reels;
}

}  // namespace sav
