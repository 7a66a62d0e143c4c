#include "core/platform.h"

#include <cerrno>
#include <clocale>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/subprocess.h"
#include "core/wsl.h"
#include "sav/error.h"

#ifdef __APPLE__
#include <string_view>

#include <sys/mount.h>
#include <xlocale.h>
#else
#include <sys/vfs.h>
#endif

namespace sav {

#ifdef __APPLE__

int rename_exclusive(const std::filesystem::path& from, const std::filesystem::path& to) {
  return renamex_np(from.c_str(), to.c_str(), RENAME_EXCL) == 0 ? 0 : errno;
}

FileTimes times_of(const struct stat& status) { return {status.st_mtimespec, status.st_ctimespec}; }

bool is_smb_share(const std::filesystem::path& folder) {
  struct statfs drive{};
  statfs(folder.c_str(), &drive);
  return std::string_view(drive.f_fstypename) == "smbfs";
}

void open_in_browser(const std::string& url) { start_detached({"open", url}); }

#else

int rename_exclusive(const std::filesystem::path& from, const std::filesystem::path& to) {
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0 ? 0 : errno;
}

FileTimes times_of(const struct stat& status) { return {status.st_mtim, status.st_ctim}; }

bool is_smb_share(const std::filesystem::path& folder) {
  constexpr uint32_t kCifs = 0xFF534D42, kSmb2 = 0xFE534D42;
  struct statfs drive{};
  statfs(folder.c_str(), &drive);
  const auto type = static_cast<uint32_t>(drive.f_type);
  return type == kCifs || type == kSmb2;
}

void open_in_browser(const std::string& url) {
  if (is_wsl()) return start_detached({"explorer.exe", url});
  // Without a desktop, xdg-open would start a text browser in the terminal.
  if (std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr) start_detached({"xdg-open", url});
}

#endif

bool is_forbidden(const std::filesystem::path& file) { return access(file.c_str(), R_OK) != 0 && errno != ENOENT; }

void fill_with_random(std::span<unsigned char> bytes) {
  if (getentropy(bytes.data(), bytes.size()) != 0) throw SystemError("the system gives no random numbers");
}

void* find_symbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

double strtod_in_c_locale(const char* text, char** end) {
  static auto* const plain = newlocale(LC_ALL_MASK, "C", nullptr);
  return strtod_l(text, end, plain);
}

}  // namespace sav
