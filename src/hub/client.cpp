#include "hub/client.h"

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/interrupt.h"
#include "core/progress.h"
#include "core/text.h"
#include "hub/checksum.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using Fault = HttpReply::Fault;

constexpr int kMaxAttempts = 5;
/// Twice the window of the hub's rate limits. A longer wait is left to the user.
constexpr double kMaxWaitSeconds = 600;
constexpr double kMaxFileBytes = 1e12;
/// Every model has this file, so asking for it shows whether a model or a revision exists.
const std::string kProbeFile = "config.json";

template <class... Args>
[[noreturn]] void fail_system(fmt::format_string<Args...> format, Args&&... args) {
  throw SystemError(fmt::format(format, std::forward<Args>(args)...));
}

bool says_no_such_file(const HttpReply& reply) { return reply.header("x-error-code") == "EntryNotFound"; }

bool is_busy(int status) { return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504); }

std::string linked_or_own(const HttpReply& reply, std::string_view linked, std::string_view own) {
  return reply.header(reply.headers.contains(linked) ? linked : own);
}

std::string checksum_in(std::string etag) {
  if (etag.starts_with("W/")) etag.erase(0, 2);
  std::erase(etag, '"');
  return etag;
}

/// The seconds that the server asks for. A spent quota shows as `RateLimit: "resolvers";r=0;t=55`, where r is the
/// requests that remain and t the seconds until there are more. The header may list several quotas.
double requested_wait(const HttpReply& reply) {
  std::optional<double> reset;
  const std::string quotas = reply.status == 429 ? reply.header("ratelimit") : "";
  for (const std::string_view quota : split(quotas, ',')) {
    std::optional<double> remaining, seconds;
    for (const std::string_view field : split(quota, ';')) {
      const size_t sign = field.find('=');
      if (sign == std::string_view::npos) continue;
      if (trim(field.substr(0, sign)) == "r") remaining = parse_number(trim(field.substr(sign + 1)));
      if (trim(field.substr(0, sign)) == "t") seconds = parse_number(trim(field.substr(sign + 1)));
    }
    if (remaining == 0 && seconds) reset = std::max(reset, seconds);
  }
  // A second more, since t is rounded.
  return std::max(0.0, reset ? *reset + 1 : parse_number(reply.header("retry-after")).value_or(0));
}

void pause_for(std::chrono::milliseconds length) {
  for (; length > 0ms; length -= 100ms) {
    throw_if_interrupted();
    std::this_thread::sleep_for(std::min(length, 100ms));
  }
}

}  // namespace

HubClient::HubClient(std::string model, std::string revision, HubSettings settings)
    : model_(std::move(model)),
      revision_(std::move(revision)),
      settings_(std::move(settings)),
      host_(origin_of(settings_.endpoint)),
      http_(settings_) {}

std::string HubClient::resolve_revision() {
  const HttpReply reply = head(url_of(revision_, kProbeFile));
  if (!reply.ok() && !says_no_such_file(reply)) throw_error_for(reply);
  std::string commit = reply.header("x-repo-commit");
  if (!is_sha1(commit)) fail_as_not_a_hub();
  return commit;
}

std::optional<RemoteFile> HubClient::describe(const std::string& commit, const std::string& file) {
  const std::string url = url_of(commit, file);
  const HttpReply reply = head(url);
  if (says_no_such_file(reply)) return std::nullopt;
  // A mirror's bare 404 may mean the file or the whole model, and only the first is worth remembering.
  if (reply.status == 404 && reply.header("x-error-code").empty()) {
    const HttpReply probe = head(url_of(commit, kProbeFile));
    if (!probe.ok()) throw_error_for(probe);
    return std::nullopt;
  }
  if (!reply.ok()) throw_error_for(reply);

  const std::string checksum = checksum_in(linked_or_own(reply, "x-linked-etag", "etag"));
  const double size = parse_number(linked_or_own(reply, "x-linked-size", "content-length")).value_or(-1);
  const bool verifiable = is_sha1(checksum) || is_sha256(checksum);
  if (!verifiable || size < 0 || size > kMaxFileBytes || reply.header("x-repo-commit") != commit) fail_as_not_a_hub();
  return RemoteFile{file, url, checksum, static_cast<int64_t>(size)};
}

void HubClient::download(const RemoteFile& file, PartialBlob& blob) {
  if (file.size >= 1'000'000) spdlog::info("Downloading {} of {} ({} MB)", file.name, model_, file.size / 1'000'000);
  // What an earlier run left may be the damaged part, so a resumed download with a bad checksum starts afresh once.
  for (int rounds = blob.size() > 0 ? 2 : 1; rounds > 0; --rounds) {
    transfer(file, blob);
    if (has_checksum(blob.path(), file.checksum)) {
      blob.commit();
      return;
    }
    blob.clear();
  }
  fs::remove(blob.path());
  fail_system("{}: {} arrived from {} with the wrong checksum; try again, and check any proxy or mirror", model_,
              file.name, host_);
}

std::string HubClient::url_of(const std::string& revision, const std::string& file) const {
  std::string url = fmt::format("{}/{}/resolve/{}", settings_.endpoint, model_, url_escape(revision));
  for (const std::string_view part : split(file, '/')) url += "/" + url_escape(part);
  return url;
}

void HubClient::check_settings() const {
  if (host_.empty()) fail("HF_ENDPOINT is not a web address; begin it with https://, or unset it");
  if (!std::ranges::all_of(settings_.token, [](char c) { return c > ' ' && c <= '~'; })) {
    fail("the Hugging Face token holds a space or another stray character; set HF_TOKEN again");
  }
}

HttpReply HubClient::head(const std::string& url) {
  check_settings();
  for (int failures = 1;; ++failures) {
    HttpReply reply = http_.head(url);
    has_answered_ |= reply.status != 0;
    if (reply.ok() || !wait_to_retry(reply, failures)) return reply;
  }
}

void HubClient::transfer(const RemoteFile& file, PartialBlob& blob) {
  Progress progress(file.name, file.size - blob.size());
  int64_t furthest = blob.size();
  int failures = 0;
  const HttpSession::Sink sink = [&](int64_t position, std::string_view bytes) {
    if (position == 0) blob.clear();  // The server ignored the range.
    if (position + std::ssize(bytes) > file.size) fail_as_not_a_hub();
    blob.append(bytes);
    if (blob.size() <= furthest) return;
    progress.advance(blob.size() - std::exchange(furthest, blob.size()));
    failures = 0;  // A poor connection may break any number of times, as long as the download advances.
  };
  while (blob.size() < file.size) {
    HttpReply reply = http_.get(file.url, blob.size(), sink);
    if (blob.size() == file.size) return;
    if (reply.ok()) reply = {.fault = Fault::kBroken, .cause = "the file ended early"};
    if (!wait_to_retry(reply, ++failures)) throw_error_for(reply);
  }
}

bool HubClient::wait_to_retry(const HttpReply& reply, int failures) {
  // A hub that has never answered is not retried, so that someone without a network is told at once.
  const bool is_transient =
      reply.fault == Fault::kBroken || (reply.fault == Fault::kUnreachable && has_answered_) || is_busy(reply.status);
  const double asked_seconds = requested_wait(reply);
  if (!is_transient || failures >= kMaxAttempts || asked_seconds > kMaxWaitSeconds) return false;
  if (asked_seconds > 0) {
    spdlog::warn("{}: {} is {}; waiting {:.0f} s, as it asks", model_, host_,
                 reply.status == 429 ? "limiting requests" : "busy", asked_seconds);
  }
  const std::chrono::milliseconds asked(static_cast<int>(1000 * asked_seconds));
  pause_for(std::max(asked, settings_.backoff * (1 << (failures - 1))));
  return true;
}

void HubClient::throw_error_for(const HttpReply& reply) const {
  switch (reply.fault) {
    case Fault::kUnreachable:
      fail_system(
          "{}: cannot reach {} ({}); connect to the network once, name a folder that holds the model, "
          "or set HF_HUB_OFFLINE=1 if the cache has all of it",
          model_, host_, reply.cause);
    case Fault::kUntrusted:
      fail_system("{}: cannot verify the certificate of {} ({}); set REQUESTS_CA_BUNDLE to your network's certificates",
                  model_, host_, reply.cause);
    case Fault::kBroken:
      fail_system("{}: the connection to {} keeps breaking ({}); run again to resume", model_, host_, reply.cause);
    case Fault::kNone:
      break;
  }
  const std::string code = reply.header("x-error-code");
  const char* const token_remedy =
      settings_.token.empty() ? "set HF_TOKEN" : "check that the token (HF_TOKEN) is valid and may read it";
  if (code == "GatedRepo")
    fail("{0}: the model is gated; accept its terms at {1}/{0} and {2}", model_, host_, token_remedy);
  if (code == "RevisionNotFound") {
    fail("{}: {} does not have the revision \"{}\"; check it, or if it was cached long ago remove {}", model_, host_,
         revision_, ModelCache(settings_.cache, model_).folder().string());
  }
  if (reply.status == 401 || reply.status == 403 || reply.status == 404) {
    fail("{}{}: {} has no such model, or denies access (HTTP {}); check the name, and for a private model {}", model_,
         revision_ == "main" ? "" : "@" + revision_, host_, reply.status, token_remedy);
  }
  if (reply.status == 429) {
    fail_system("{}: {} is limiting requests (HTTP 429); try again in {:.0f} minutes", model_, host_,
                std::max(5.0, std::ceil(requested_wait(reply) / 60)));
  }
  fail_system("{}: {} answers with HTTP {}; try again later", model_, host_, reply.status);
}

void HubClient::fail_as_not_a_hub() const {
  fail_system("{}: {} does not answer as a model hub does; check HF_ENDPOINT, and whether the network wants a sign-in",
              model_, host_);
}

}  // namespace sav
