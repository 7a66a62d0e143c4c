#pragma once

// Windows runs the tools in its Subsystem for Linux, whose program wslpath translates between the two kinds of path.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sav {

bool is_wsl();

/// Whether it starts with a drive letter or a server.
bool is_windows_path(std::string_view path);

/// In WSL, where Linux finds a full Windows path, if its drive is mounted.
std::optional<std::string> mounted_path(const std::string& windows_path);

/// In WSL, turns "D:\Shoot" into "/mnt/d/Shoot", and "shoot\a.mp4" into "shoot/a.mp4" if that folder exists. Other text
/// stays as it is. Throws an Error for a drive that is not mounted, and for a path whose backslashes a shell has eaten.
std::string from_windows_path(const std::string& text);

/// In WSL, where Windows finds a folder: "D:/Shoot" or "//wsl.localhost/Ubuntu/home".
std::optional<std::string> to_windows_path(const std::filesystem::path& folder);

}  // namespace sav
