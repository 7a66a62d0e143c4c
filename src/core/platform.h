#pragma once

// The calls that differ between Linux and macOS.

#include <ctime>
#include <filesystem>
#include <string>

struct stat;

namespace sav {

/// As rename(), but fails with EEXIST where `to` exists. Returns 0 or an errno.
int rename_exclusive(const std::filesystem::path& from, const std::filesystem::path& to);

struct FileTimes {
  timespec modified, changed;
};

FileTimes times_of(const struct stat& status);

bool is_smb_share(const std::filesystem::path& folder);

/// As strtod(), whatever the program's locale.
double strtod_in_c_locale(const char* text, char** end);

/// Asks the desktop, if there is one, to open `url`. It does not wait, and ignores a failure.
void open_in_browser(const std::string& url);

}  // namespace sav
