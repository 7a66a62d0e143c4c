#include "core/output_set.h"

#include <algorithm>
#include <climits>
#include <system_error>
#include <utility>

#include <unistd.h>

#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/renames.h"
#include "core/text.h"

namespace sav {
namespace {

/// A link that leads nowhere takes its name too.
bool is_taken(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

fs::path deepest_existing_folder(const fs::path& path) {
  fs::path folder = fs::absolute(path).parent_path();
  while (!is_taken(folder)) folder = folder.parent_path();
  return folder;
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  if (fs::equivalent(one, other, absent)) return true;
  // Some drives that ignore letter case give a file another inode number for each spelling of its path.
  const auto spelling = [&](const fs::path& path) {
    std::string letters = to_lower(fs::canonical(path, absent).native());
    std::erase_if(letters, [](unsigned char byte) { return byte > 0x7F; });  // to_lower() knows ASCII alone.
    return letters;
  };
  return !absent && fs::file_size(one, absent) == fs::file_size(other, absent) &&
         fs::last_write_time(one, absent) == fs::last_write_time(other, absent) && spelling(one) == spelling(other) &&
         !absent;
}

/// Without regard to letter case, since many drives have none, and they cannot be asked.
bool is_within(const fs::path& path, const fs::path& folder) {
  return to_lower(path.native() + '/').starts_with(to_lower(folder.native() + '/'));
}

void require_room(const fs::path& path) {
  constexpr size_t kStagingNameBytes = 64;
  std::error_code absent;
  if (!path.has_filename() || path.filename() == "." || fs::is_directory(path, absent)) {
    fail_in(path, "is a folder; name a file to write");
  }
  if (fs::is_other(path, absent)) fail_in(path, "is a pipe or a device; name a file to write");
  const fs::path folder = deepest_existing_folder(path), whole = fs::absolute(path);
  if (!fs::is_directory(folder, absent) || access(folder.c_str(), W_OK | X_OK) != 0) {
    fail_in(path, "cannot write in {}; choose another folder", folder.string());
  }
  const long longest = pathconf(folder.c_str(), _PC_NAME_MAX);
  for (const fs::path& name : whole.lexically_relative(folder)) {
    if (longest <= 0 || std::ssize(name.native()) <= longest) continue;
    fail_in(path, "the name is too long, with {} bytes where this drive allows {}; shorten it", name.native().size(),
            longest);
  }
  if (whole.native().size() + kStagingNameBytes > PATH_MAX) fail_in(path, "the path is too long; shorten it");
}

[[noreturn]] void fail_as_existing(const fs::path& path) {
  fail_in(path, "already exists; pass `force` to replace it");
}

[[noreturn]] void fail_as_one_place(const fs::path& path, const fs::path& other) {
  fail_in(path, "is named for two outputs, this one and {}; give each a name of its own", other.string());
}

/// Other runs may rely on such a file from the moment that it appears.
bool is_common(IfExists if_exists) { return if_exists == IfExists::kShared || if_exists == IfExists::kKeep; }

}  // namespace

fs::path direct_path(const fs::path& path) {
  if (std::ranges::find(path, "..") == path.end()) return path;
  try {
    return plain_path(path);
  } catch (const fs::filesystem_error& error) {
    fail_in(path, "cannot write there ({}); choose another folder", error.code().message());
  }
}

fs::path real_place(const fs::path& path) {
  const fs::path whole = fs::absolute(direct_path(path));
  std::error_code unreachable;
  const fs::path folder = fs::weakly_canonical(whole.parent_path(), unreachable);
  return unreachable ? whole : folder / whole.filename();
}

OutputSet::OutputSet(std::vector<fs::path> inputs, bool force, Writes writes)
    : inputs_(std::move(inputs)), by_default_(force ? IfExists::kReplace : IfExists::kRefuse), writes_(writes) {}

OutputSet::~OutputSet() {
  outputs_.clear();
  for (const fs::path& folder : new_folders_) rmdir(folder.c_str());  // Not if another run has put something there.
}

void OutputSet::exempt(const fs::path& file) {
  const fs::path place = *exempt_.insert(real_place(file)).first;
  std::erase_if(inputs_, [&](const fs::path& input) { return is_same_file(input, place); });
}

void OutputSet::check(const fs::path& path, IfExists if_exists) const {
  require_room(path);
  if (!is_taken(path) || if_exists == IfExists::kKeep) return;
  const auto is_this = [&](const fs::path& input) { return is_same_file(input, path); };
  const bool may_be_read = if_exists == IfExists::kShared || exempt_.contains(real_place(path));
  if (std::ranges::any_of(inputs_, is_this) || (!may_be_read && std::ranges::any_of(read_.files(), is_this))) {
    fail_in(path, "is also an input, which is never replaced; choose another output");
  }
  if (writes_ == Writes::kDocuments && (is_video_file(path) || is_sound_file(path))) {
    fail_in(path, "is a recording, which is never replaced by a table or a page; choose another output");
  }
  if (if_exists == IfExists::kRefuse) fail_as_existing(path);
}

void OutputSet::check() const {
  for (const auto& [place, output] : outputs_) check(output.path, output.if_exists);
}

void OutputSet::reserve(const fs::path& path, std::optional<IfExists> if_exists) {
  const fs::path direct = direct_path(path), place = real_place(direct);
  const IfExists rule = if_exists.value_or(by_default_);
  check(direct, rule);
  for (const auto& [other_place, other] : outputs_) {
    if (is_within(place, other_place) || is_within(other_place, place)) fail_as_one_place(path, other.path);
  }
  Output& output = outputs_[place];
  output.path = direct;
  output.if_exists = rule;
  if (!is_common(rule)) output.lock.emplace(place, /*alone=*/rule != IfExists::kReplace);
}

StagedFile& OutputSet::stage(const fs::path& path, std::optional<IfExists> if_exists) {
  const fs::path place = real_place(path);
  if (!outputs_.contains(place)) reserve(path, if_exists);
  Output& output = outputs_.at(place);
  if (output.file) fail_as_one_place(path, output.path);
  auto next = new_folders_.begin();
  for (fs::path folder = place.parent_path(); !is_taken(folder); folder = folder.parent_path()) {
    next = new_folders_.insert(next, folder) + 1;
  }
  output.file.emplace(output.path);
  staged_.push_back(&output);
  return *output.file;
}

void OutputSet::remove(const fs::path& path) {
  stage(path);
  staged_.back()->is_removed = true;
}

std::vector<fs::path> OutputSet::commit() {
  for (Output* output : staged_) output->file->flush();
  for (const Output* output : staged_) check(output->path, output->if_exists);

  // What is common comes last, when this run can no longer lose a name to another and have to take it back.
  std::vector<Output*> order = staged_;
  std::ranges::stable_partition(order, [](const Output* output) { return !is_common(output->if_exists); });
  std::vector<const Output*> placed;
  Renames renames;
  for (const Output* output : order) {
    const StagedFile& file = *output->file;
    if (output->is_removed) {
      if (output->if_exists != IfExists::kRefuse) renames.remove(file);
      continue;
    }
    if (output->if_exists != IfExists::kRefuse && output->if_exists != IfExists::kKeep) {
      renames.replace(file);
    } else if (!renames.create(file)) {
      if (output->if_exists == IfExists::kRefuse) fail_as_existing(output->path);
      continue;
    }
    placed.push_back(output);
  }
  renames.keep();

  std::vector<fs::path> written;
  for (Output* output : std::exchange(staged_, {})) {
    if (std::ranges::count(placed, output) > 0) written.push_back(output->path);
    if (output->if_exists == IfExists::kRefuse) output->if_exists = IfExists::kResume;
    output->file.reset();
    output->is_removed = false;
  }
  new_folders_.clear();
  return written;
}

}  // namespace sav
