#include "models/stored_model.h"

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "core/stored_format.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr StoredFormat kFormat{"sav-model", 1};
constexpr const char* kMetadataKey = "sav";

ArrayFile contents_of(const StoredModel& model) {
  json header = kFormat.stamp();
  header.update({{"kind", model.kind},
                 {"encoders", model.encoders},
                 {"settings", model.settings},
                 {"measurements", model.measurements},
                 {"trained_on", model.trained_on},
                 {"validated_on", model.validated_on}});
  ArrayFile file = to_arrays(model.tensors);
  file.metadata[kMetadataKey] = header.dump(-1, ' ', false, json::error_handler_t::replace);
  file.add_checksum();
  return file;
}

}  // namespace

void StoredModel::require_encoder(const std::string& input, const EncoderIdentity& offered) const {
  const auto found = encoders.find(input);
  if (found == encoders.end()) fail_in(source, "this {} takes no {}; choose another model", kind, input);
  const EncoderIdentity& wanted = found->second;
  if (wanted.weights != offered.weights) {
    fail_in(source, "was trained on other weights than those of {}; pass `settings` {}.encoder={}, or train it again",
            offered.reference(), input, wanted.reference());
  }
  if (!wanted.suits(offered)) {
    fail_in(source, "was trained on '{}', not '{}'; leave the '{}' settings as they were, or train it again",
            wanted.description(), offered.description(), input);
  }
}

Style StoredModel::style() const {
  const json& habits = measurements.at("style");
  return {habits.at("cuts_per_minute"), habits.at("ego_share")};
}

void StoredModel::set_style(const Style& style) {
  measurements["style"] = {{"cuts_per_minute", style.cuts_per_minute}, {"ego_share", style.ego_share}};
}

StoredModel StoredModel::without_next_view_head() const {
  StoredModel rest = *this;
  std::erase_if(rest.tensors,
                [](const auto& named) { return named.first.starts_with(kNextViewHead + std::string(".")); });
  return rest;
}

double StoredModel::network_weight() const {
  const json weight = measurements.value("network_weight", json(0));
  if (!weight.is_number() || weight < 0 || weight > 1) fail_in(source, "its network_weight must be from 0 to 1");
  return weight;
}

StoredModel StoredModel::read(const fs::path& folder) {
  const fs::path file = fs::is_regular_file(folder) ? folder : folder / kFileName;
  if (!fs::exists(file)) fail_in(folder, "holds no {}; name a folder that sav-train wrote", kFileName);
  return from_contents(read_array_file(file), file.string());
}

StoredModel StoredModel::from_contents(const ArrayFile& contents, const std::string& source) {
  json header =
      contents.metadata.contains(kMetadataKey) ? parse_json(contents.metadata.at(kMetadataKey), source) : json();
  kFormat.check(header, source);
  if (contents.has_checksum() && !contents.is_intact()) {
    fail_in(source, "is damaged; copy or train it again or, if you changed it, drop its metadata key checksum");
  }
  try {
    return {source,
            header.at("kind"),
            header.at("encoders"),
            std::move(header.at("settings")),
            to_tensors(contents),
            header.at("measurements").get<json::object_t>(),
            header.value("trained_on", std::set<std::string>()),
            header.value("validated_on", std::set<std::string>())};
  } catch (const json::exception&) {
    fail_in(source, "its description is damaged; copy or train it again");
  }
}

void StoredModel::write(const fs::path& folder) const { write_array_file(folder / kFileName, contents_of(*this)); }

void StoredModel::update(const fs::path& folder) const {
  const ArrayFile contents = contents_of(*this);
  // The metadata holds the checksum of all else.
  if (contents.metadata != read_array_file(folder / kFileName).metadata) write_array_file(folder / kFileName, contents);
}

}  // namespace sav
