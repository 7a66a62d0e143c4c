#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/recording.h"

namespace sav {

/// Why the recordings cannot be synced, as a message for the user; nothing if they can. It is a value and not an Error
/// because the caller may go on with the files grouped in another way.
using Refusal = std::optional<std::string>;

/// Sorts recordings into takes: sets that are aligned on one clock. An index counts in the constructor's list.
class TakeSet {
 public:
  explicit TakeSet(std::vector<RecordingRef> recordings)
      : recordings_(std::move(recordings)), take_of_(recordings_.size()), takes_(recordings_.size()) {}

  [[nodiscard]] size_t size() const { return recordings_.size(); }
  [[nodiscard]] Recording& recording(size_t index) const { return *recordings_[index].recording; }
  [[nodiscard]] const Device& device(size_t index) const { return *recordings_[index].device; }
  /// The recording that its device made just before, by the files' names.
  [[nodiscard]] std::optional<size_t> previous(size_t index) const;

  [[nodiscard]] bool is_placed(size_t index) const { return take_of_[index].has_value(); }
  /// Names the take of a placed recording by the index of one of its recordings.
  [[nodiscard]] size_t take_of(size_t index) const { return take_of_[index].value(); }
  /// The recordings in the same take, itself included.
  [[nodiscard]] const std::vector<size_t>& same_take(size_t index) const { return takes_[take_of(index)]; }
  [[nodiscard]] bool are_together(size_t a, size_t b) const { return is_placed(a) && take_of_[a] == take_of_[b]; }
  /// From the start of the first recording in the same take to the end of the last.
  [[nodiscard]] TimeSpan extent(size_t index) const;

  /// Makes an unplaced recording a take of its own.
  void start(size_t index, Alignment alignment = {});
  /// Puts an unplaced recording into the take of `anchor`.
  void add(size_t index, size_t anchor, Alignment alignment);
  /// Changes the clock of a recording's take, so that the recording starts at `start` and runs at `rate`.
  void move(size_t index, Time start, double rate);
  /// Makes one take of two that are on the same clock.
  void join(size_t a, size_t b);
  /// Leaves a recording out: it loses its take and its alignment.
  void remove(size_t index);
  /// Lays all takes end to end, in the order of their devices' files, and makes them one. Returns how many there were.
  size_t concatenate();

 private:
  std::vector<RecordingRef> recordings_;
  std::vector<std::optional<size_t>> take_of_;
  std::vector<std::vector<size_t>> takes_;  ///< By the index that names each.
};

}  // namespace sav
