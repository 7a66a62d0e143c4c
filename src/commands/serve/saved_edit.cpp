#include "commands/serve/saved_edit.h"

#include "core/fail.h"
#include "core/files.h"
#include "timeline/edit_file/edit_file.h"

namespace sav {

SavedEdit::SavedEdit(const fs::path& file, const Edit& edit)
    : file_(fs::canonical(file)),
      first_(parse_edit_json(to_edit_json(edit), file_)),
      text_(read_text(file_)),
      edit_(first_),
      laid_out_(to_edit_json(first_)) {}

std::pair<Edit, int64_t> SavedEdit::open_page() {
  const std::scoped_lock lock(mutex_);
  if (was_changed_outside()) {
    std::string text = read_text(file_);
    edit_ = parse(text);
    laid_out_ = to_edit_json(edit_);
    text_ = std::move(text);
    writer_ = 0;
    outdated_pages_ = pages_;
  }
  return {edit_, ++pages_};
}

Edit SavedEdit::parse(std::string_view text) const { return checked(parse_edit_json(text, file_)); }

Edit SavedEdit::checked(Edit edit) const {
  if (edit.shoot != first_.shoot || edit.rate != first_.rate || edit.width != first_.width ||
      edit.height != first_.height || edit.settings.model != first_.settings.model ||
      edit.settings.highlight_model != first_.settings.highlight_model) {
    fail_in(file_, "the footage, a model, the rate or the size has changed since it was opened; start the tool again");
  }
  return edit;
}

void SavedEdit::save(int64_t page, int64_t first, const nlohmann::json& patches) {
  const std::scoped_lock lock(mutex_);
  const int64_t known = page == writer_ ? changes_ : 0;
  const int64_t last = first - 1 + std::ssize(patches);
  if (last <= known) return;
  if ((page != writer_ && page <= outdated_pages_) || first > known + 1 || was_changed_outside())
    fail("{} was changed in another tab or program; reload this page to see that version", file_.filename().string());
  nlohmann::json version = page == writer_ ? writers_ : nlohmann::json::parse(laid_out_);
  for (int64_t number = known + 1; number <= last; ++number) version.patch_inplace(patches.at(number - first));
  Edit edit = checked(to_edit(version, file_));

  // The transcript is most of a long edit, and seldom changes.
  const bool has_same_words = edit.transcript == edit_.transcript;
  if (has_same_words) edit.transcript.clear();
  std::string text = has_same_words ? with_transcript_of(laid_out_, to_edit_json(edit)) : to_edit_json(edit);
  write_file(file_, text);
  if (has_same_words) edit.transcript = std::move(edit_.transcript);
  edit_ = std::move(edit);
  text_ = laid_out_ = std::move(text);
  outdated_pages_ = pages_;
  writer_ = page;
  changes_ = last;
  writers_ = std::move(version);
}

bool SavedEdit::was_changed_outside() const { return fs::exists(file_) && read_text(file_) != text_; }

}  // namespace sav
