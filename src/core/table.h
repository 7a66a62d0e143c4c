#pragma once

#include <filesystem>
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

 private:
  struct Cells {
    std::string name;
    bool present = false;
    bool comma_is_decimal = false;  ///< Whether "1,250" is known to mean 1.25.
    std::vector<std::string> texts;
  };

  [[nodiscard]] const Cells& cells(std::string_view column) const;
  [[nodiscard]] std::string_view numeral(size_t row, std::string_view column) const;
  [[noreturn]] void reject(size_t row, std::string_view column, std::string_view remedy) const;

  std::filesystem::path path_;
  std::vector<Cells> columns_;
  std::vector<int> lines_;
};

}  // namespace sav
