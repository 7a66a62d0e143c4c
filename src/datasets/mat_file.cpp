#include "datasets/mat_file.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <matio.h>

#include "core/fail.h"
#include "core/files.h"

namespace sav {
namespace {

/// Nothing if the file held fewer than `count`.
template <class T>
std::vector<double> to_doubles(const matvar_t& value, size_t count) {
  if (value.data == nullptr || value.nbytes / sizeof(T) < count) return {};
  const T* const first = static_cast<const T*>(value.data);
  return {first, first + count};
}

std::vector<double> elements_of(const matvar_t& value, size_t count) {
  if (value.isComplex != 0 || value.class_type == MAT_C_SPARSE) return {};
  switch (value.data_type) {
    case MAT_T_DOUBLE:
      return to_doubles<double>(value, count);
    case MAT_T_SINGLE:
      return to_doubles<float>(value, count);
    case MAT_T_INT64:
      return to_doubles<int64_t>(value, count);
    case MAT_T_UINT64:
      return to_doubles<uint64_t>(value, count);
    case MAT_T_INT32:
      return to_doubles<int32_t>(value, count);
    case MAT_T_UINT32:
      return to_doubles<uint32_t>(value, count);
    case MAT_T_INT16:
      return to_doubles<int16_t>(value, count);
    case MAT_T_UINT16:
    case MAT_T_UTF16:
      return to_doubles<uint16_t>(value, count);
    case MAT_T_INT8:
      return to_doubles<int8_t>(value, count);
    case MAT_T_UINT8:
    case MAT_T_UTF8:
      return to_doubles<uint8_t>(value, count);
    default:
      return {};
  }
}

}  // namespace

void silence_matio_log() {
  Mat_LogInitFunc("sav", [](int /*level*/, auto* /*message*/) {});
}

MatValue::MatValue(fs::path file, std::string variable) : file_(std::move(file)), name_(std::move(variable)) {
  require_file(file_);
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> opened(Mat_Open(file_.c_str(), MAT_ACC_RDONLY), Mat_Close);
  if (!opened) fail_in(file_, "is not a whole MATLAB file; download it again");
  value_.reset(Mat_VarRead(opened.get(), name_.c_str()), Mat_VarFree);
  if (!value_) reject("is missing or damaged");
}

void MatValue::reject(const std::string& fault) const { fail_in(file_, "{} {}; download it again", name_, fault); }

size_t MatValue::size() const {
  size_t count = value_->dims != nullptr ? 1 : 0;
  for (int axis = 0; count > 0 && axis < value_->rank; ++axis) count *= value_->dims[axis];
  return count;
}

MatValue MatValue::field(size_t element, const std::string& name) const {
  MatValue part = *this;
  part.name_ = fmt::format("{}({}).{}", name_, element + 1, name);
  const bool has_fields = value_->class_type == MAT_C_STRUCT && value_->data != nullptr;
  part.value_ = {value_, has_fields ? Mat_VarGetStructFieldByName(value_.get(), name.c_str(), element) : nullptr};
  if (!part.value_) part.reject("is missing or damaged");
  return part;
}

std::string MatValue::text() const {
  if (value_->class_type != MAT_C_CHAR) reject("is not text");
  std::string letters;
  for (const double code : numbers()) letters += code < 128 ? static_cast<char>(code) : '?';
  return letters;
}

std::vector<double> MatValue::numbers() const {
  std::vector<double> values = elements_of(*value_, size());
  if (values.empty()) reject("is empty or damaged");
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) reject("is not finite");
  return values;
}

std::vector<std::vector<double>> MatValue::columns() const {
  const std::vector<double> values = numbers();
  const auto rows = static_cast<ptrdiff_t>(value_->dims[0]);
  std::vector<std::vector<double>> all;
  for (auto first = values.begin(); first != values.end(); first += rows) all.emplace_back(first, first + rows);
  return all;
}

}  // namespace sav
