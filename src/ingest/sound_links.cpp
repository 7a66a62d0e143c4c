#include "ingest/sound_links.h"

#include <atomic>

#include <spdlog/spdlog.h>

#include "core/text.h"
#include "core/workers.h"

namespace sav {

SoundLinks::SoundLinks(const std::vector<Member>& members, const IngestCache& cache) : prints_(members.size()) {
  listen(members, cache);
  const bool one_device = std::ranges::count(members, members.front().device, &Member::device) == std::ssize(members);
  std::vector<std::pair<size_t, size_t>> pairs;
  for (size_t own = 0; own < members.size(); ++own) {
    for (size_t other = own + 1; other < members.size(); ++other) {
      if (!prints_[own] || !prints_[other] || (members[own].device == members[other].device && !one_device)) continue;
      pairs.emplace_back(own, other);
      matches_[pairs.back()] = {};
    }
  }
  Progress progress("Syncing", std::ssize(pairs));
  for_each_index(pairs.size(), [&](size_t i) {
    matches_.at(pairs[i]) = match_sound(*prints_[pairs[i].first], *prints_[pairs[i].second], cache);
    progress.advance();
  });
}

void SoundLinks::listen(const std::vector<Member>& members, const IngestCache& cache) {
  std::vector<size_t> audible;
  Time total{};
  for (size_t i = 0; i < members.size(); ++i) {
    if (!members[i].recording->has_sound() || members[i].recording->length() < kShortestToSync) continue;
    audible.push_back(i);
    total += members[i].recording->length();
  }
  if (audible.empty()) return;
  std::vector<std::string> subjects(members.size());
  for (const size_t i : audible)
    subjects[i] = SoundPrint::subject_of(*members[i].recording, members[i].device->channel, cache);

  std::atomic<int> decoded = 0;
  {
    Progress progress("Listening", static_cast<int64_t>(to_seconds(total) * kTicksPerSecond));
    for_each_index(audible.size(), [&](size_t turn) {
      const size_t i = audible[turn];
      const SoundPrint print(*members[i].recording, members[i].device->channel, subjects[i], cache, progress);
      decoded += print.was_decoded() ? 1 : 0;
      if (!print.is_blank()) prints_[i] = print;
    });
  }
  if (decoded > 0) spdlog::info("Listened to {}", counted(decoded, "recording"));
}

SoundMatch SoundLinks::between(size_t own, size_t other) const {
  const auto found = matches_.find(std::minmax(own, other));
  if (found == matches_.end()) return {};
  return own < other ? found->second : found->second.reversed();
}

}  // namespace sav
