#include "hub/http.h"

#include <exception>
#include <new>

#include <curl/curl.h>
#include <fmt/format.h>

#include "core/interrupt.h"
#include "core/text.h"

namespace sav {
namespace {

constexpr int kMaxRedirects = 10;
constexpr long kConnectTimeoutSeconds = 10;

template <auto Release>
struct ReleaseWith {
  void operator()(auto* handle) const noexcept { Release(handle); }
};
using CurlPtr = std::unique_ptr<CURL, ReleaseWith<curl_easy_cleanup>>;
using UrlPtr = std::unique_ptr<CURLU, ReleaseWith<curl_url_cleanup>>;
using TextPtr = std::unique_ptr<char, ReleaseWith<curl_free>>;

CurlPtr open_curl() {
  CurlPtr curl(curl_easy_init());
  if (!curl) throw std::bad_alloc();
  return curl;
}

std::string url_part(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  curl_url_get(url, part, &text, CURLU_NO_DEFAULT_PORT);
  const TextPtr owner(text);
  return text != nullptr ? to_lower(text) : "";
}

int status_of(CURL* curl) {
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  return static_cast<int>(status);
}

HttpReply::Fault fault_of(CURLcode code, int status) {
  switch (code) {
    case CURLE_OK:
      return HttpReply::Fault::kNone;
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
      return status == 0 ? HttpReply::Fault::kUnreachable : HttpReply::Fault::kBroken;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return HttpReply::Fault::kUntrusted;
    default:
      return HttpReply::Fault::kBroken;
  }
}

void collect_headers(CURL* curl, HttpReply& reply) {
  std::erase_if(reply.headers, [](const auto& header) { return !header.first.starts_with("x-"); });
  for (curl_header* header = nullptr; (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;) {
    reply.headers.try_emplace(to_lower(header->name), header->value);
  }
}

/// What libcurl's write callback works on. An exception must not unwind through C, so it waits here.
struct Body {
  CURL* curl;
  const HttpSession::Sink* sink;
  int64_t offset;
  int64_t received = 0;
  std::exception_ptr thrown;

  static size_t receive(char* bytes, size_t /*one*/, size_t count, void* self) noexcept {
    Body& body = *static_cast<Body*>(self);
    const int status = status_of(body.curl);
    if (status / 100 != 2) return count;
    try {
      (*body.sink)((status == 206 ? body.offset : 0) + body.received, {bytes, count});
      body.received += static_cast<int64_t>(count);
      return count;
    } catch (...) {
      body.thrown = std::current_exception();
      return 0;
    }
  }
};

int stop_if_interrupted(void*, curl_off_t, curl_off_t, curl_off_t, curl_off_t) noexcept {
  return interrupt_requested() ? 1 : 0;
}

}  // namespace

struct HttpSession::State {
  CurlPtr handle = open_curl();
  std::string trusted_origin;
  std::string token;

  /// A HEAD request if `sink` is null.
  HttpReply request(std::string url, int64_t offset, const Sink* sink) {
    CURL* const curl = handle.get();
    curl_easy_setopt(curl, sink != nullptr ? CURLOPT_HTTPGET : CURLOPT_NOBODY, 1L);
    curl_easy_setopt(curl, CURLOPT_RANGE, offset > 0 ? fmt::format("{}-", offset).c_str() : nullptr);
    HttpReply reply;
    for (int hop = 0; hop <= kMaxRedirects; ++hop) {
      const bool with_token = !token.empty() && origin_of(url) == trusted_origin;
      curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, with_token ? token.c_str() : nullptr);
      curl_easy_setopt(curl, CURLOPT_HTTPAUTH, with_token ? CURLAUTH_BEARER : CURLAUTH_BASIC);
      curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
      Body body{.curl = curl, .sink = sink, .offset = offset};
      curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);

      const CURLcode code = curl_easy_perform(curl);
      if (body.thrown) std::rethrow_exception(body.thrown);
      throw_if_interrupted();
      reply.status = status_of(curl);
      reply.fault = fault_of(code, reply.status);
      reply.cause = curl_easy_strerror(code);
      collect_headers(curl, reply);

      const char* next = nullptr;
      curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &next);
      if (code != CURLE_OK || next == nullptr) break;
      if (sink == nullptr && reply.headers.contains("x-linked-size")) {
        reply.status = 200;
        break;
      }
      url = next;
    }
    return reply;
  }
};

std::string HttpReply::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

HttpSession::HttpSession(const HubSettings& settings) : state_(std::make_unique<State>()) {
  state_->trusted_origin = origin_of(settings.endpoint);
  state_->token = settings.token;
  CURL* const curl = state_->handle.get();
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "switch-a-view");
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "identity");  // Sizes and ranges must be those of the file itself.
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectTimeoutSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, static_cast<long>(settings.stall_timeout.count()));
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &Body::receive);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, &stop_if_interrupted);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  if (!settings.ca_bundle.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, settings.ca_bundle.c_str());
}

HttpSession::~HttpSession() = default;

HttpReply HttpSession::head(const std::string& url) { return state_->request(url, 0, nullptr); }

HttpReply HttpSession::get(const std::string& url, int64_t offset, const Sink& sink) {
  return state_->request(url, offset, &sink);
}

std::string origin_of(const std::string& url) {
  const UrlPtr parsed(curl_url());
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) return "";
  const std::string scheme = url_part(parsed.get(), CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return "";
  const std::string port = url_part(parsed.get(), CURLUPART_PORT);
  return fmt::format("{}://{}{}{}", scheme, url_part(parsed.get(), CURLUPART_HOST), port.empty() ? "" : ":", port);
}

std::string url_escape(std::string_view text) {
  const TextPtr escaped(curl_easy_escape(nullptr, std::string(text).c_str(), static_cast<int>(text.size())));
  if (!escaped) throw std::bad_alloc();
  return escaped.get();
}

}  // namespace sav
