#pragma once

#include <functional>
#include <map>
#include <string>

#include "loopback_server.h"

namespace sav::testing {

// The checksums are from sha256sum and git hash-object.
inline const std::string kWeights(100'000, 'w');
inline const std::string kWeightsSha256 = "0af6d7a00b4c067cea9f902fe29603150d22434d95c503525e2db5bb625e81d2";
inline const std::string kConfig = "{}";
inline const std::string kConfigSha1 = "9e26dfeeb6e641a33dae4961196235bdb965b21b";
inline const std::string kIndex = R"({"weight_map":{"x":"b.safetensors","y":"a.safetensors","z":"b.safetensors"}})";
inline const std::string kIndexSha1 = "ff7b01e9732d21ab8b43e220c481a4340ab230d4";
inline const std::string kCommit(40, 'a');

/// Serves the model "acme/tiny" as the hub does: small files behind a relative redirect, large ones from a second
/// server.
struct FakeHub {
  struct File {
    std::string content, checksum;
  };

  std::map<std::string, File> files = {{"config.json", {kConfig, kConfigSha1}},
                                       {"model.safetensors", {kWeights, kWeightsSha256}}};
  std::string head_commit = kCommit;
  /// May spoil any response of either server.
  std::function<void(const Request&, Response&)> tamper = [](const Request&, Response&) {};
  LoopbackServer storage{[this](const Request& request) { return tampered(request, content(request)); }};
  LoopbackServer api{[this](const Request& request) { return tampered(request, resolve(request)); }};

 private:
  Response tampered(const Request& request, Response response) const {
    tamper(request, response);
    return response;
  }

  Response content(const Request& request) const {
    const File& file = files.at(request.path.substr(std::string_view("/content/").size()));
    if (!request.headers.contains("range")) return {.body = file.content};
    const size_t offset = std::stoul(request.headers.at("range").substr(std::string_view("bytes=").size()));
    return {.status = 206, .body = file.content.substr(offset)};
  }

  Response resolve(const Request& request) const {
    if (request.path.starts_with("/content/")) return content(request);
    const std::string prefix = "/acme/tiny/resolve/";
    if (!request.path.starts_with(prefix)) return {401, {{"X-Error-Code", "RepoNotFound"}}};
    const size_t slash = request.path.find('/', prefix.size());
    const std::string revision = request.path.substr(prefix.size(), slash - prefix.size());
    const std::string name = request.path.substr(slash + 1);
    const std::string commit = revision == "main" || revision == "refs%2Fpr%2F1" ? head_commit : revision;
    if (commit.size() != kCommit.size()) return {404, {{"X-Error-Code", "RevisionNotFound"}}};
    if (!files.contains(name)) return {404, {{"X-Error-Code", "EntryNotFound"}, {"X-Repo-Commit", commit}}};

    const File& file = files.at(name);
    Response redirect{307, {{"X-Repo-Commit", commit}, {"X-Linked-ETag", '"' + file.checksum + '"'}}, "moved"};
    redirect.headers["Location"] = "/content/" + name;
    if (name.ends_with(".safetensors")) {
      redirect.headers["Location"].insert(0, storage.url());
      redirect.headers["X-Linked-Size"] = std::to_string(file.content.size());
    }
    return redirect;
  }
};

}  // namespace sav::testing
