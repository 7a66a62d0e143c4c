#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sav/time.h"
#include "sav/view.h"

namespace sav {

/// A column that a reader looks for.
struct Column {
  std::vector<std::string> names;  ///< Accepted headings; the first is the one that code and messages use.
  bool required = true;
};

/// A CSV file as people save it: comma, semicolon or tab; headings in any letter case and order; rows that are empty,
/// or stand above the header. A cell that cannot be read is an Error that names the file, the line and the column.
class Table {
 public:
  /// The header is the first row that has every required column.
  Table(const std::filesystem::path& path, const std::vector<Column>& columns);

  [[nodiscard]] size_t size() const;
  [[nodiscard]] bool has(std::string_view column) const;
  [[nodiscard]] int line(size_t row) const;
  /// Trimmed; empty for an optional column that is absent.
  [[nodiscard]] std::string_view text(size_t row, std::string_view column) const;
  [[nodiscard]] double number(size_t row, std::string_view column) const;
  [[nodiscard]] Time time(size_t row, std::string_view column) const;
  [[nodiscard]] View view(size_t row, std::string_view column) const;
};

}  // namespace sav
