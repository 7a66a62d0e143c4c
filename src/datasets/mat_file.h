#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

struct matvar_t;  // NOLINT(readability-identifier-naming): matio's own.

namespace sav {

/// Keeps matio and HDF5 from printing their own complaints about a damaged file. This changes the whole process, so
/// only a program that asks for it gets it.
void silence_matio_log();

/// A variable of a MATLAB file of any version, or a part of one. Asking for what it does not hold is an Error that
/// names the file.
class MatValue {
 public:
  MatValue(std::filesystem::path file, std::string variable);

  /// The number of elements.
  [[nodiscard]] size_t size() const;
  /// A field of one element of a struct array.
  [[nodiscard]] MatValue field(size_t element, const std::string& name) const;
  /// Letters outside ASCII become '?'.
  [[nodiscard]] std::string text() const;
  /// The columns of a matrix, which must be finite and not empty.
  [[nodiscard]] std::vector<std::vector<double>> columns() const;
  /// All elements of such a matrix, column after column.
  [[nodiscard]] std::vector<double> numbers() const;

 private:
  [[noreturn]] void reject(const std::string& fault) const;

  std::filesystem::path file_;
  std::string name_;
  std::shared_ptr<matvar_t> value_;
};

}  // namespace sav
