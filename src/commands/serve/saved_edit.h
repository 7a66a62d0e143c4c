#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>
#include <utility>

#include <nlohmann/json.hpp>

#include "sav/edit.h"

namespace sav {

/// The edit file that review pages work on. No save replaces a version that its page has not seen. Safe from any
/// thread.
class SavedEdit {
 public:
  /// `edit` is what `file` holds, with its media found.
  SavedEdit(const std::filesystem::path& file, const Edit& edit);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

  /// The edit as the file has it now, and a number for the page that is to show it.
  std::pair<Edit, int64_t> open_page();

  /// A page's edit file. Throws an Error if it is invalid, or names other footage or models.
  [[nodiscard]] Edit parse(std::string_view text) const;

  /// `patches` is a list of the page's changes from number `first` on, each as a JSON Patch (RFC 6902). A page sends
  /// all that it does not know to be written, so saves may overlap and arrive in any order.
  void save(int64_t page, int64_t first, const nlohmann::json& patches);

 private:
  [[nodiscard]] Edit checked(Edit edit) const;
  [[nodiscard]] bool was_changed_outside() const;

  const std::filesystem::path file_;
  const Edit first_;
  std::mutex mutex_;
  std::string text_;      ///< Of the file, when it was last read or written.
  Edit edit_;             ///< The same.
  std::string laid_out_;  ///< The same, from to_edit_json().
  int64_t pages_ = 0;
  int64_t outdated_pages_ = 0;  ///< Those up to this number were opened before the last change.
  int64_t writer_ = 0;          ///< The page that made the last change.
  int64_t changes_ = 0;         ///< How many it has made.
  nlohmann::json writers_;      ///< Its own version, whose lists may be in another order than the file's.
};

}  // namespace sav
