#include "core/wsl.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "core/fail.h"
#include "core/files.h"
#include "core/subprocess.h"
#include "core/text.h"

namespace sav {
namespace {

bool starts_with_drive(std::string_view text) {
  return text.size() >= 2 && std::isalpha(static_cast<unsigned char>(text[0])) != 0 && text[1] == ':';
}

std::optional<std::string> wslpath(const std::string& option, const std::string& path) {
  std::optional<std::string> line = output_of({"wslpath", option, path});
  if (line && line->ends_with('\n')) line->pop_back();
  return line;
}

}  // namespace

bool is_wsl() { return std::getenv("WSL_DISTRO_NAME") != nullptr; }

bool is_windows_path(std::string_view path) {
  if (starts_with_drive(path)) return path.size() == 2 || path[2] == '/' || path[2] == '\\';
  return path.starts_with("//") || path.starts_with(R"(\\)");
}

std::optional<std::string> mounted_path(const std::string& windows_path) {
  if (!is_wsl() || !is_windows_path(windows_path)) return std::nullopt;
  return wslpath("-u", windows_path.size() == 2 ? windows_path + "/" : windows_path);
}

std::string from_windows_path(const std::string& text) {
  std::error_code absent;
  if (!is_wsl() || fs::exists(text, absent)) return text;
  if (is_windows_path(text)) {
    if (const std::optional<std::string> path = mounted_path(text)) return *path;
    // A card that was plugged in after WSL began is not mounted, and neither is a server.
    const bool is_drive = starts_with_drive(text);
    fail("WSL cannot reach {0}; mount it first, by sudo mkdir -p /mnt/{1} && sudo mount -t drvfs {2} /mnt/{1}", text,
         is_drive ? to_lower(text.substr(0, 1)) : "share", is_drive ? text.substr(0, 2) : R"('\\SERVER\SHARE')");
  }
  if (starts_with_drive(text) && text.find_first_of("/\\") == std::string::npos) {
    fail(R"({} looks like a Windows path that lost its backslashes; put it in single quotes, as in 'D:\Shoot')", text);
  }
  std::string relative = text;
  std::ranges::replace(relative, '\\', '/');
  return fs::is_directory(fs::path(relative).parent_path(), absent) ? relative : text;
}

std::optional<std::string> to_windows_path(const fs::path& folder) {
  return is_wsl() ? wslpath("-m", plain_path(folder)) : std::nullopt;
}

}  // namespace sav
