#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "hub/settings.h"

namespace sav {

struct HttpReply {
  enum class Fault {
    kNone,
    kUnreachable,  ///< No name, no route or no answer.
    kUntrusted,    ///< The certificate cannot be verified.
    kBroken,       ///< The connection broke.
  };

  Fault fault = Fault::kNone;
  std::string cause;  ///< Of the fault, in libcurl's words.
  int status = 0;
  /// Names are in lower case. The hub describes a file in its redirect, so the first "x-" header of a name on the way
  /// is kept; all others are from the last reply.
  std::map<std::string, std::string, std::less<>> headers;

  [[nodiscard]] bool ok() const { return fault == Fault::kNone && status / 100 == 2; }
  /// Empty if absent.
  [[nodiscard]] std::string header(std::string_view name) const;
};

/// Requests that follow redirects, and carry the token only to the endpoint's own scheme, host and port.
class HttpSession {
 public:
  /// Receives a successful reply's body piece by piece, with each piece's place in the whole file. It may throw.
  using Sink = std::function<void(int64_t position, std::string_view bytes)>;

  explicit HttpSession(const HubSettings& settings);
  ~HttpSession();

  /// Stops at a redirect that gives the file's size, since signed storage addresses may refuse HEAD.
  HttpReply head(const std::string& url);
  /// Asks for the bytes from `offset` on. A server may send them all instead.
  HttpReply get(const std::string& url, int64_t offset, const Sink& sink);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// "https://host:port", free of any password; empty unless `url` is an HTTP or HTTPS address.
std::string origin_of(const std::string& url);

/// Percent-encodes one part of a path, slashes included.
std::string url_escape(std::string_view text);

}  // namespace sav
