#include "encoders/tokenizers/bpe.h"

#include <functional>
#include <queue>
#include <utility>

#include "encoders/tokenizers/byte_spelling.h"
#include "encoders/tokenizers/description.h"

namespace sav::tokenizers {
namespace {

using nlohmann::json;

constexpr const char* kWordEnd = "</w>";

std::string spelling_of(std::string_view bytes) {
  std::string spelling;
  for (const char byte : bytes) spelling += byte_spellings()[static_cast<uint8_t>(byte)];
  return spelling;
}

uint64_t pair_key(int32_t left, int32_t right) {
  return static_cast<uint64_t>(left) << 32 | static_cast<uint32_t>(right);
}

void require_plain_bpe(const json& model) {
  const std::string type = model.value("type", "BPE");  // GPT-2's file is older than this member.
  if (type != "BPE") fail_as_unsupported(fmt::format("the model {:?}", type));
  for (const std::string_view option : {"dropout", "continuing_subword_prefix", "end_of_word_suffix"}) {
    const json& value = optional_member(model, option);
    if (option == "end_of_word_suffix" && value == json(kWordEnd)) continue;
    if (!value.is_null() && value != json("") && value != 0) fail_as_unsupported(fmt::format("BPE with {}", option));
  }
}

/// A merge is written either "a b" or ["a", "b"].
std::pair<std::string, std::string> halves_of(const json& merge) {
  if (merge.is_array() && merge.size() == 2) return {merge[0], merge[1]};
  const auto& both = merge.get_ref<const std::string&>();
  const size_t space = both.find(' ');
  if (space == std::string::npos) fail_as_damaged(fmt::format("the merge {:?} is not a pair", both));
  return {both.substr(0, space), both.substr(space + 1)};
}

}  // namespace

Bpe::Bpe(const json& model) : whole_words_first_(flag(model, "ignore_merges")) {
  require_plain_bpe(model);
  const json& vocabulary = model.at("vocab");
  if (!vocabulary.is_object() || vocabulary.empty()) fail_as_damaged("vocab must map tokens to ids");
  vocabulary_.reserve(vocabulary.size());
  for (const auto& [spelling, id] : vocabulary.items()) vocabulary_.emplace(spelling, token_id(id));

  const std::string suffix = optional_member(model, "end_of_word_suffix") == json(kWordEnd) ? kWordEnd : "";
  for (size_t byte = 0; byte < byte_ids_.size(); ++byte) {
    byte_ids_[byte] = find_token(byte_spellings()[byte]);
    last_byte_ids_[byte] = find_token(byte_spellings()[byte] + suffix);
    if (!(byte_ids_[byte] && last_byte_ids_[byte]) && !optional_member(model, "unk_token").is_null()) {
      fail_as_unsupported("BPE with an unk_token in place of some bytes");
    }
  }
  read_merges(model.at("merges"));
}

void Bpe::read_merges(const json& merges) {
  if (!merges.is_array()) fail_as_damaged("merges must be a list");
  const auto id_of = [&](const std::string& spelling) {
    const std::optional<int32_t> id = find_token(spelling);
    if (!id) fail_as_damaged(fmt::format("a merge needs the token {:?}, which vocab lacks", spelling));
    return *id;
  };
  merges_.reserve(merges.size());
  int32_t rank = 0;
  for (const json& entry : merges) {
    const auto [left, right] = halves_of(entry);
    merges_[pair_key(id_of(left), id_of(right))] = {rank++, id_of(left + right)};
  }
}

std::optional<int32_t> Bpe::find_token(const std::string& spelling) const {
  const auto found = vocabulary_.find(spelling);
  return found == vocabulary_.end() ? std::nullopt : std::optional(found->second);
}

const Bpe::Merge* Bpe::find_merge(int32_t left, int32_t right) const {
  const auto found = merges_.find(pair_key(left, right));
  return found == merges_.end() ? nullptr : &found->second;
}

void Bpe::encode(std::string_view word, std::vector<int64_t>& ids) const {
  if (const auto whole = whole_words_first_ ? find_token(spelling_of(word)) : std::nullopt) {
    ids.push_back(*whole);
    return;
  }
  std::vector<int32_t> tokens;
  tokens.reserve(word.size());
  for (size_t i = 0; i < word.size(); ++i) {
    if (const auto id = (i + 1 < word.size() ? byte_ids_ : last_byte_ids_)[static_cast<uint8_t>(word[i])])
      tokens.push_back(*id);
  }
  merge(tokens);
  ids.insert(ids.end(), tokens.begin(), tokens.end());
}

void Bpe::merge(std::vector<int32_t>& tokens) const {
  // Tokens keep their places and are linked around the absorbed ones. Place `end` stands beyond both ends.
  constexpr int32_t kAbsorbed = -1;
  const size_t end = tokens.size();
  struct Neighbours {
    size_t previous, next;
  };
  std::vector<Neighbours> links(end + 1);
  for (size_t at = 0; at < end; ++at) links[at] = {at == 0 ? end : at - 1, at + 1};

  const auto merge_at = [&](size_t left) {
    return left == end || links[left].next == end ? nullptr : find_merge(tokens[left], tokens[links[left].next]);
  };
  using RankAndPlace = std::pair<int32_t, size_t>;
  std::priority_queue<RankAndPlace, std::vector<RankAndPlace>, std::greater<>> queue;
  const auto offer = [&](size_t left) {
    if (const Merge* const found = merge_at(left)) queue.emplace(found->rank, left);
  };

  for (size_t at = 0; at < end; ++at) offer(at);
  while (!queue.empty()) {
    const auto [rank, left] = queue.top();
    queue.pop();
    const Merge* const found = merge_at(left);
    if (!found || found->rank != rank) continue;  // One of the two has changed since the pair was offered.
    const size_t right = links[left].next;
    tokens[left] = found->id;
    tokens[right] = kAbsorbed;
    links[left].next = links[right].next;
    links[links[right].next].previous = left;
    offer(links[left].previous);
    offer(left);
  }
  std::erase(tokens, kAbsorbed);
}

}  // namespace sav::tokenizers
