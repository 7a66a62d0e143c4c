#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace sav::testing {

struct Request {
  std::string method;
  std::string path;
  std::map<std::string, std::string> headers;  ///< Names are in lower case.
};

struct Response {
  int status = 200;
  std::map<std::string, std::string> headers;
  std::string body;
  size_t cut_after = std::string::npos;  ///< The connection closes after this many bytes of the body.
};

/// An HTTP server on a free port of this machine, one request at a time.
class LoopbackServer {
 public:
  explicit LoopbackServer(std::function<Response(const Request&)> handler);
  ~LoopbackServer();

  [[nodiscard]] const std::string& url() const { return url_; }
  /// The requests since the last call.
  std::vector<Request> take_requests();
  /// From now on connections are refused.
  void stop();

 private:
  void serve(int connection);

  std::function<Response(const Request&)> handler_;
  int listener_;
  std::string url_;
  std::mutex mutex_;
  std::vector<Request> requests_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace sav::testing
