#include "hub/settings.h"

#include <utility>
#include <vector>

#include <gtest/gtest.h>
#include <unistd.h>

#include "support/scratch.h"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it in no header.

namespace sav {
namespace {

/// The settings in an environment that holds these assignments alone.
HubSettings settings_with(std::vector<std::string> assignments) {
  std::vector<char*> pointers(assignments.size() + 1);
  for (size_t i = 0; i < assignments.size(); ++i) pointers[i] = assignments[i].data();
  char** const real = std::exchange(environ, pointers.data());
  HubSettings settings = HubSettings::from_environment();
  environ = real;
  return settings;
}

TEST(HubSettings, FindsTheCacheWhereHuggingfaceHubDoes) {
  const testing::Scratch scratch;
  const std::string root = scratch.path();
  const std::string home = "HOME=" + root;
  EXPECT_EQ(settings_with({home, "HF_HOME="}).cache, scratch / ".cache/huggingface/hub");
  EXPECT_EQ(settings_with({home, "XDG_CACHE_HOME=" + root}).cache, scratch / "huggingface/hub");
  EXPECT_EQ(settings_with({home, "XDG_CACHE_HOME=" + root, "HF_HOME=~/hf"}).cache, scratch / "hf/hub");
  EXPECT_EQ(settings_with({home, "HF_HOME=~/hf", "HF_HUB_CACHE=" + root}).cache, root);
}

TEST(HubSettings, PrefersATokenInTheEnvironmentToTheSavedOne) {
  const testing::Scratch scratch;
  scratch.write("token", "saved\n");
  const std::string home = "HF_HOME=" + scratch.path().string();
  EXPECT_EQ(settings_with({home}).token, "saved");
  EXPECT_EQ(settings_with({home, "HF_TOKEN= given\n"}).token, "given");
}

TEST(HubSettings, ReadsTheNetworkVariables) {
  const HubSettings settings = settings_with({"HF_TOKEN=t", "HF_ENDPOINT=https://hub.example/", "HF_HUB_OFFLINE=True",
                                              "SSL_CERT_FILE=a.pem", "HF_HUB_DOWNLOAD_TIMEOUT=90"});
  EXPECT_EQ(settings.endpoint, "https://hub.example");
  EXPECT_TRUE(settings.offline);
  EXPECT_EQ(settings.ca_bundle, "a.pem");
  EXPECT_EQ(settings.stall_timeout.count(), 90);
  EXPECT_FALSE(settings_with({"HF_TOKEN=t", "HF_HUB_OFFLINE=0"}).offline);
  EXPECT_EQ(settings_with({"HF_TOKEN=t", "SSL_CERT_FILE=a.pem", "CURL_CA_BUNDLE=b.pem"}).ca_bundle, "b.pem");
}

}  // namespace
}  // namespace sav
