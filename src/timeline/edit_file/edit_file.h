#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "sav/edit.h"

namespace sav {

/// The project's own format, laid out for editing by hand: see docs/edit-file.md. Throws as validate() does.
std::string to_edit_json(const Edit& edit);

/// Adds the transcript of one text from to_edit_json() to another that has none. That spares laying it out again.
std::string with_transcript_of(std::string_view earlier, std::string text);

/// Gives a valid edit, or throws an Error that names the file, the place and the remedy.
/// Warns where two shots overlap or skip footage, since that is what a cut moved on one side only looks like.
Edit read_edit_json(const std::filesystem::path& path);

/// The same for the text of the file `path`, without that warning.
Edit parse_edit_json(std::string_view text, const std::filesystem::path& path);
Edit to_edit(const nlohmann::json& json, const std::filesystem::path& path);

}  // namespace sav
