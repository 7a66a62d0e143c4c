#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sav {

/// A Python pickle as inert data: a call is recorded, and never made. Values may be shared, and may hold themselves.
class Pickle {
 public:
  enum class Kind {
    kOther,
    kInteger,
    kText,
    kCollection,  ///< A tuple, list, set or dict.
    kName,        ///< Of a class or function: `text` is "module.name".
    kCall,        ///< `text` names the callee, and `items` are the arguments.
    kReference,   ///< To data outside the pickle, which `items` describe.
  };

  struct Value {
    Kind kind = Kind::kOther;
    int64_t integer = 0;
    std::string text;
    std::vector<const Value*> items;
    std::vector<std::pair<const Value*, const Value*>> entries;  ///< What was set by key.
  };

  /// Takes one pickle of protocol 2 or later off the front of `bytes`. A damaged one is an Error that names no
  /// file.
  explicit Pickle(std::string_view& bytes);
  Pickle(const Pickle&) = delete;
  Pickle& operator=(const Pickle&) = delete;

  [[nodiscard]] const Value& root() const { return *root_; }
  [[nodiscard]] const std::deque<Value>& values() const { return values_; }

 private:
  std::deque<Value> values_;
  const Value* root_;
};

}  // namespace sav
