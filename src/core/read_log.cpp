#include "core/read_log.h"

#include <mutex>

namespace sav {
namespace {

struct OpenLogs {
  std::mutex mutex;
  std::set<ReadLog*> logs;
};

OpenLogs& open_logs() {
  static OpenLogs open;
  return open;
}

}  // namespace

ReadLog::ReadLog() {
  const std::scoped_lock lock(open_logs().mutex);
  open_logs().logs.insert(this);
}

ReadLog::~ReadLog() {
  const std::scoped_lock lock(open_logs().mutex);
  open_logs().logs.erase(this);
}

std::vector<std::string> ReadLog::files() const {
  const std::scoped_lock lock(open_logs().mutex);
  return {files_.begin(), files_.end()};
}

void ReadLog::note(const std::filesystem::path& file) {
  const std::scoped_lock lock(open_logs().mutex);
  for (ReadLog* log : open_logs().logs) log->files_.insert(file.native());
}

}  // namespace sav
