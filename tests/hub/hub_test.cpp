#include "hub/hub.h"

#include <csignal>
#include <future>

#include <unistd.h>

#include "core/files.h"
#include "core/interrupt.h"
#include "fake_hub.h"
#include "support/captured_log.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

template <class... Parts>
auto breaks_with(const Parts&... parts) {
  return ::testing::ThrowsMessage<SystemError>(AllOf(HasSubstr(parts)...));
}

class Hub : public ::testing::Test {
 protected:
  ModelFiles open(const std::string& name = "acme/tiny") { return {name, settings}; }
  std::string fetch_weights() { return read_text(open().get("model.safetensors")); }

  void answer_everything_with(const Response& fixed) {
    hub.tamper = [fixed](const Request&, Response& response) { response = fixed; };
  }

  /// The Range header of each request to the storage server.
  std::vector<std::string> ranges() {
    std::vector<std::string> found;
    for (Request& request : hub.storage.take_requests()) found.push_back(request.headers["range"]);
    return found;
  }

  void shard_the_weights() {
    hub.files["a.safetensors"] = hub.files["b.safetensors"] = hub.files["model.safetensors"];
    hub.files["model.safetensors.index.json"] = {kIndex, kIndexSha1};
    hub.files.erase("model.safetensors");
  }

  Scratch scratch;
  FakeHub hub;
  HubSettings settings{.cache = scratch / "hub", .endpoint = hub.api.url(), .backoff = {}};
  fs::path cached = settings.cache / "models--acme--tiny";
  fs::path snapshot = cached / "snapshots" / kCommit;
};

TEST_F(Hub, FillsTheStandardCache) {
  hub.files["sub/config.json"] = hub.files["config.json"];
  ModelFiles model = open();
  EXPECT_EQ(model.name(), "acme/tiny");
  EXPECT_EQ(model.revision(), kCommit);
  EXPECT_THAT(model.weights(), ElementsAre(snapshot / "model.safetensors"));
  EXPECT_EQ(fs::read_symlink(model.get("sub/config.json")), "../../../blobs/" + kConfigSha1);
  EXPECT_EQ(model.find("vocab.txt"), std::nullopt);
  EXPECT_EQ(read_text(cached / "blobs" / kWeightsSha256), kWeights);
  EXPECT_EQ(read_text(cached / "refs/main"), kCommit);
  EXPECT_TRUE(fs::exists(cached / ".no_exist" / kCommit / "vocab.txt"));
}

TEST_F(Hub, AsksNothingOnASecondRun) {
  for (int run = 0; run < 2; ++run) {
    hub.api.take_requests();
    ModelFiles model = open();
    EXPECT_EQ(model.weights().size(), 1);
    EXPECT_THAT([&] { model.get("vocab.txt"); }, fails_with("acme/tiny", "has no vocab.txt"));
  }
  EXPECT_THAT(hub.api.take_requests(), IsEmpty());
}

TEST_F(Hub, TakesEveryFileFromOneCommit) {
  open().get("config.json");
  hub.head_commit = std::string(40, 'b');
  hub.api.take_requests();
  EXPECT_EQ(open().get("model.safetensors"), snapshot / "model.safetensors");
  for (const Request& request : hub.api.take_requests()) EXPECT_THAT(request.path, HasSubstr(kCommit));
  EXPECT_EQ(open("acme/tiny@refs/pr/1").revision(), hub.head_commit);
  EXPECT_EQ(open("acme/tiny@" + kCommit).name(), "acme/tiny");
}

TEST_F(Hub, FetchesEachShardAndThenNeedsNoMarkerForTheSingleFile) {
  shard_the_weights();
  EXPECT_THAT(open().weights(), ElementsAre(snapshot / "a.safetensors", snapshot / "b.safetensors"));
  fs::remove_all(cached / ".no_exist");
  hub.api.take_requests();
  EXPECT_EQ(open().weights().size(), 2);
  EXPECT_THAT(hub.api.take_requests(), IsEmpty());
}

TEST_F(Hub, ReplacesADeletedBlob) {
  fetch_weights();
  fs::remove(cached / "blobs" / kWeightsSha256);
  EXPECT_EQ(fetch_weights(), kWeights);
}

TEST_F(Hub, DownloadsOnceForRunsThatStartTogether) {
  std::vector<std::future<std::string>> runs(4);
  for (auto& run : runs) run = std::async(std::launch::async, [&] { return fetch_weights(); });
  for (auto& run : runs) EXPECT_EQ(run.get(), kWeights);
  EXPECT_EQ(ranges().size(), 1);
}

TEST_F(Hub, SendsTheTokenToTheEndpointAlone) {
  settings.token = "hf_secret";
  fetch_weights();
  for (Request& request : hub.api.take_requests()) EXPECT_EQ(request.headers["authorization"], "Bearer hf_secret");
  EXPECT_FALSE(hub.storage.take_requests().at(0).headers.contains("authorization"));
}

TEST_F(Hub, KeepsTheTokenOutOfMessages) {
  for (const char* token : {"hf_secret", "hf_secret\nsecond line"}) {
    settings.token = token;
    EXPECT_THAT([&] { open("acme/private"); },
                ::testing::ThrowsMessage<Error>(AllOf(HasSubstr("HF_TOKEN"), Not(HasSubstr("secret")))));
  }
}

TEST_F(Hub, ResumesACutTransferForAsLongAsItAdvances) {
  hub.tamper = [](const Request&, Response& response) { response.cut_after = 10'000; };
  EXPECT_EQ(fetch_weights(), kWeights);
  const std::vector<std::string> asked = ranges();
  ASSERT_EQ(asked.size(), 10);
  EXPECT_EQ(asked.back(), "bytes=90000-");
}

TEST_F(Hub, ResumesInTheNextRun) {
  hub.tamper = [](const Request&, Response& response) { response.cut_after = response.status == 206 ? 0 : 30'000; };
  EXPECT_THAT([&] { fetch_weights(); }, breaks_with("acme/tiny", "run again to resume"));
  EXPECT_FALSE(fs::exists(snapshot / "model.safetensors"));
  ranges();
  hub.tamper = [](const Request&, Response&) {};
  EXPECT_EQ(fetch_weights(), kWeights);
  EXPECT_THAT(ranges(), ElementsAre("bytes=30000-"));
}

TEST_F(Hub, StartsOverWhenTheServerIgnoresTheRange) {
  scratch.write(cached / "blobs" / (kWeightsSha256 + ".incomplete"), "www");
  hub.tamper = [](const Request&, Response& response) {
    if (response.status == 206) response = {.body = kWeights};
  };
  EXPECT_EQ(fetch_weights(), kWeights);
  EXPECT_THAT(ranges(), ElementsAre("bytes=3-"));
}

TEST_F(Hub, StartsOverWhenTheEarlierPartWasDamaged) {
  scratch.write(cached / "blobs" / (kWeightsSha256 + ".incomplete"), "bad");
  EXPECT_EQ(fetch_weights(), kWeights);
  EXPECT_THAT(ranges(), ElementsAre("bytes=3-", ""));
}

TEST_F(Hub, KeepsNothingWithAWrongChecksum) {
  for (auto& [name, file] : hub.files) {
    file.content[0] = '!';
    EXPECT_THAT([&] { open().get(name); }, breaks_with(name, "checksum"));
  }
  EXPECT_TRUE(fs::is_empty(cached / "blobs"));
  EXPECT_TRUE(fs::is_empty(snapshot));
}

TEST_F(Hub, RetriesABusyServer) {
  std::vector<int> refusals = {429, 500, 502, 503};
  hub.tamper = [&](const Request& request, Response& response) {
    if (refusals.empty() || (request.method == "GET") != (refusals.size() <= 2)) return;
    response = {.status = refusals.back(), .body = "an error page"};
    refusals.pop_back();
  };
  EXPECT_EQ(fetch_weights(), kWeights);
  EXPECT_THAT(refusals, IsEmpty());
}

TEST_F(Hub, GivesUpOnAServerThatStaysBusy) {
  answer_everything_with({503});
  EXPECT_THAT([&] { open(); }, breaks_with("HTTP 503", "later"));
  EXPECT_EQ(hub.api.take_requests().size(), 5);
  answer_everything_with({429, {{"Retry-After", "3600"}}});
  EXPECT_THAT([&] { open(); }, breaks_with("HTTP 429", "60 minutes"));
  EXPECT_EQ(hub.api.take_requests().size(), 1);
  // A quota that is not spent is not what the server complains of.
  answer_everything_with({429, {{"RateLimit", R"("resolvers";r=7;t=3600)"}}});
  EXPECT_THAT([&] { open(); }, breaks_with("HTTP 429"));
  EXPECT_EQ(hub.api.take_requests().size(), 5);
}

TEST_F(Hub, WaitsUntilARateLimitEnds) {
  using Clock = std::chrono::steady_clock;
  for (const std::string method : {"HEAD", "GET"}) {
    fs::remove_all(settings.cache);
    std::optional<Clock::time_point> opens;
    int refusals = 0;
    hub.tamper = [&](const Request& request, Response& response) {
      if (request.method != method) return;
      if (!opens) opens = Clock::now() + std::chrono::milliseconds(1100);
      if (Clock::now() >= *opens) return;
      response = {429, {{"RateLimit", R"("api";r=9;t=200, "resolvers"; r=0; t=1)"}}};
      ++refusals;
    };
    const CapturedLog log;
    EXPECT_EQ(fetch_weights(), kWeights);
    EXPECT_EQ(refusals, 1);
    EXPECT_THAT(log.text(), HasSubstr("limiting requests; waiting 2 s"));
  }
}

TEST_F(Hub, ExplainsARefusalAfterOneRequest) {
  EXPECT_THAT([&] { open("acme/tiyn"); }, fails_with("acme/tiyn", "no such model", "check the name"));
  EXPECT_THAT([&] { open("acme/tiny@v9"); }, fails_with("revision \"v9\""));
  answer_everything_with({401, {{"X-Error-Code", "GatedRepo"}}});
  EXPECT_THAT([&] { open(); }, fails_with("gated", hub.api.url() + "/acme/tiny", "HF_TOKEN"));
  EXPECT_EQ(hub.api.take_requests().size(), 3);
  EXPECT_FALSE(fs::exists(settings.cache));
}

TEST_F(Hub, ExplainsThatThereIsNoNetwork) {
  hub.api.stop();
  EXPECT_THAT([&] { open(); }, breaks_with("acme/tiny", "cannot reach", "name a folder"));
}

TEST_F(Hub, DistrustsAnswersThatNoHubGives) {
  answer_everything_with({.body = "Welcome aboard! Please sign in."});
  EXPECT_THAT([&] { open(); }, breaks_with("sign-in"));
  answer_everything_with({200, {{"X-Repo-Commit", kCommit}, {"ETag", "../../elsewhere"}}});
  EXPECT_THAT([&] { fetch_weights(); }, breaks_with("HF_ENDPOINT"));
  answer_everything_with({302, {{"Location", "/again"}}});
  EXPECT_THAT([&] { fetch_weights(); }, breaks_with("HTTP 302"));
}

TEST_F(Hub, RemembersAMirrorsBare404OnlyIfItHasTheModel) {
  ModelFiles model = open();
  answer_everything_with({404});
  EXPECT_THAT([&] { model.find("vocab.txt"); }, fails_with("no such model"));
  EXPECT_FALSE(fs::exists(cached / ".no_exist"));
  hub.tamper = [](const Request&, Response& response) {
    if (response.status == 404) response.headers.clear();
  };
  EXPECT_EQ(model.find("vocab.txt"), std::nullopt);
  EXPECT_TRUE(fs::exists(cached / ".no_exist" / kCommit / "vocab.txt"));
}

TEST_F(Hub, UsesOnlyTheCacheInOfflineMode) {
  open().get("config.json");
  hub.api.take_requests();
  settings.offline = true;
  EXPECT_EQ(read_text(open().get("config.json")), kConfig);
  EXPECT_EQ(open().find("vocab.txt"), std::nullopt);
  EXPECT_THAT([&] { open().weights(); }, fails_with("model.safetensors", "HF_HUB_OFFLINE"));
  EXPECT_THAT([&] { open("acme/other"); }, fails_with("acme/other", "HF_HUB_OFFLINE"));
  EXPECT_THAT(hub.api.take_requests(), IsEmpty());
}

TEST_F(Hub, NamesACacheThatCannotBeWritten) {
  settings.cache = scratch.write("file", "x") / "hub";
  EXPECT_THAT([&] { open(); }, breaks_with("model cache", "HF_HOME"));
}

TEST_F(Hub, ReadsAFolder) {
  const fs::path folder = scratch.write("my model@2/config.json", kConfig).parent_path();
  ModelFiles model = open(folder);
  EXPECT_EQ(model.revision(), "");
  EXPECT_EQ(model.get("config.json"), folder / "config.json");
  EXPECT_THAT([&] { model.weights(); }, fails_with("my model@2", "safetensors format"));
  scratch.write(folder / "model.safetensors.index.json", kIndex);
  EXPECT_THAT([&] { model.weights(); }, fails_with("has no a.safetensors"));
  scratch.write(folder / "model.safetensors.index.json", "[]");
  EXPECT_THAT([&] { model.weights(); }, fails_with("index.json", "weight_map"));
  EXPECT_THAT([&] { open(folder / "config.json"); }, fails_with("name the folder"));
}

TEST_F(Hub, DoesNotAskTheHubForAMistypedPath) {
  scratch.write("models/dino/config.json", kConfig);
  const fs::path before = fs::current_path();
  fs::current_path(scratch.path());
  for (const char* name : {"models/dnio", "./dino", "../dino", "~/dino", "a/b/c", "dino/", "dino", ""}) {
    EXPECT_THAT([&] { open(name); }, fails_with(name, "no such folder"));
  }
  fs::current_path(before);
  EXPECT_THAT(hub.api.take_requests(), IsEmpty());
}

TEST_F(Hub, RefusesNamesThatLeadOutOfTheModel) {
  EXPECT_THAT([&] { open("acme/tiny@../x"); }, fails_with("after the @"));
  for (const std::string& file : {std::string("../x"), std::string("a/../../x"), (scratch / "x").string()}) {
    EXPECT_THAT([&] { open().find(file); }, fails_with("leads out"));
  }
  scratch.write(snapshot / "model.safetensors.index.json", R"({"weight_map": {"x": "../../refs/main"}})");
  EXPECT_THAT([&] { open().weights(); }, fails_with("leads out"));
}

// In a process of its own, because an interrupt cannot be taken back.
TEST_F(Hub, StopsAtCtrlC) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto interrupted_download = [&] {
    catch_interrupts();
    hub.tamper = [](const Request& request, Response&) {
      if (request.method == "GET" && request.path.starts_with("/content/")) std::raise(SIGINT);
    };
    try {
      fetch_weights();
    } catch (const Interrupted&) {
      const bool passed_off_as_whole = fs::exists(snapshot / "model.safetensors");
      fs::remove_all(scratch.path());
      std::_Exit(passed_off_as_whole ? 1 : 0);
    }
  };
  EXPECT_EXIT(interrupted_download(), ::testing::ExitedWithCode(0), "");
}

TEST_F(Hub, StopsWaitingAtCtrlC) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto interrupted_wait = [&] {
    catch_interrupts();
    answer_everything_with({429, {{"RateLimit", R"("resolvers";r=0;t=299)"}}});
    [[maybe_unused]] const std::future user = std::async(std::launch::async, [] {
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
      std::raise(SIGINT);
    });
    alarm(20);
    try {
      open();
    } catch (const Interrupted&) {
      fs::remove_all(scratch.path());
      std::_Exit(0);
    }
  };
  EXPECT_EXIT(interrupted_wait(), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace sav::testing
