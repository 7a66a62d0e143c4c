#pragma once

#include <optional>
#include <vector>

#include "ingest/recording.h"

namespace sav {

/// Sorts recordings into takes: sets whose places are on one clock. They are counted as in the constructor's list.
class TakeSet {
 public:
  explicit TakeSet(std::vector<Member> members)
      : members_(std::move(members)), take_of_(members_.size()), takes_(members_.size()) {}

  [[nodiscard]] size_t size() const { return members_.size(); }
  [[nodiscard]] DeviceRecording& recording(size_t member) const { return *members_[member].recording; }
  [[nodiscard]] const Device& device(size_t member) const { return *members_[member].device; }
  /// The recording that its device made just before, by the files' names.
  [[nodiscard]] std::optional<size_t> previous(size_t member) const;

  [[nodiscard]] bool is_placed(size_t member) const { return take_of_[member].has_value(); }
  /// Names the take of a placed recording by one of its members.
  [[nodiscard]] size_t take_of(size_t member) const { return take_of_[member].value(); }
  /// The recordings in the same take, itself included.
  [[nodiscard]] const std::vector<size_t>& with(size_t member) const { return takes_[take_of(member)]; }
  [[nodiscard]] bool are_together(size_t a, size_t b) const { return is_placed(a) && take_of_[a] == take_of_[b]; }
  /// From the start of the first recording in the same take to the end of the last.
  [[nodiscard]] TimeSpan extent(size_t member) const;

  /// Makes a recording that has no place a take of its own.
  void start(size_t member, Place place = {});
  /// Puts a recording that has no place into the take of `anchor`.
  void add(size_t member, size_t anchor, Place place);
  /// Changes the clock of the member's take, so that the member starts at `start` and runs at `rate`.
  void move(size_t member, Time start, double rate);
  /// Makes one take of two that are on the same clock.
  void join(size_t a, size_t b);
  /// Takes away the place of a recording.
  void remove(size_t member);

 private:
  std::vector<Member> members_;
  std::vector<std::optional<size_t>> take_of_;
  std::vector<std::vector<size_t>> takes_;  ///< By the member that names each.
};

}  // namespace sav
