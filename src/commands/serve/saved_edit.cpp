#include "commands/serve/saved_edit.h"

#include "core/fail.h"
#include "core/files.h"
#include "timeline/edit_file/edit_file.h"

namespace sav {

SavedEdit::SavedEdit(const fs::path& file, const Edit& edit)
    : file_(fs::canonical(file)),
      first_(parse_edit_json(to_edit_json(edit), file_)),
      text_(read_text(file_)),
      laid_out_(to_edit_json(first_)) {}

std::pair<Edit, int64_t> SavedEdit::open_page() {
  const std::scoped_lock lock(mutex_);
  if (was_changed_outside()) {
    std::string text = read_text(file_);
    laid_out_ = to_edit_json(parse(text));
    text_ = std::move(text);
    writer_ = 0;
    outdated_pages_ = pages_;
  }
  return {parse(laid_out_), ++pages_};
}

Edit SavedEdit::parse(std::string_view text) const {
  Edit edit = parse_edit_json(text, file_);
  if (edit.shoot != first_.shoot || edit.rate != first_.rate || edit.width != first_.width ||
      edit.height != first_.height) {
    fail_in(file_, "the footage, the rate or the size has changed since it was opened; start the tool again");
  }
  return edit;
}

void SavedEdit::save(int64_t page, int64_t change, std::string_view text, bool same_transcript) {
  std::string written = to_edit_json(parse(text));
  const std::scoped_lock lock(mutex_);
  if (page == writer_ && change <= change_) return;
  if ((page != writer_ && page <= outdated_pages_) || was_changed_outside())
    fail("{} was changed in another tab or program; reload this page to see that version", file_.filename().string());
  if (same_transcript) written = with_transcript_of(laid_out_, std::move(written));
  write_file(file_, written);
  text_ = laid_out_ = std::move(written);
  outdated_pages_ = pages_;
  writer_ = page;
  change_ = change;
}

bool SavedEdit::was_changed_outside() const { return fs::exists(file_) && read_text(file_) != text_; }

}  // namespace sav
