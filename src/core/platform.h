#pragma once

// Small calls to the operating system, and all that differ between Linux and macOS.

#include <ctime>
#include <filesystem>
#include <span>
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

/// Whether a file is there, but may not be read.
bool is_forbidden(const std::filesystem::path& file);

/// Fit for secrets. Throws a SystemError if the system has none.
void fill_with_random(std::span<unsigned char> bytes);

/// A function of any library that is loaded, or null.
void* find_symbol(const char* name);

/// As strtod(), whatever the program's locale.
double strtod_in_c_locale(const char* text, char** end);

/// Asks the desktop, if there is one, to open `url`. It does not wait, and ignores a failure.
void open_in_browser(const std::string& url);

}  // namespace sav
