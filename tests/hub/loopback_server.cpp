#include "loopback_server.h"

#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/text.h"

namespace sav::testing {
namespace {

Request read_request(int connection) {
  std::string head;
  for (char byte = 0; !head.ends_with("\r\n\r\n") && read(connection, &byte, 1) == 1;) head += byte;
  Request request;
  std::istringstream lines(head);
  lines >> request.method >> request.path;
  for (std::string line; std::getline(lines, line);) {
    const size_t colon = line.find(':');
    if (colon != std::string::npos) request.headers[to_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  return request;
}

}  // namespace

LoopbackServer::LoopbackServer(std::function<Response(const Request&)> handler)
    : handler_(std::move(handler)), listener_(socket(AF_INET, SOCK_STREAM, 0)) {
  setenv("no_proxy", "127.0.0.1", 1);  // A developer's proxy must not see these requests.
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_, generic, size) != 0 || listen(listener_, 8) != 0 || getsockname(listener_, generic, &size) != 0) {
    throw std::runtime_error("cannot listen on the loopback interface");
  }
  url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
  thread_ = std::thread([this] {
    // On macOS, shutting a socket down does not wake accept().
    for (pollfd waiting{listener_, POLLIN}; !stopping_;) {
      if (poll(&waiting, 1, 10) <= 0) continue;
      const int connection = accept(listener_, nullptr, nullptr);
      serve(connection);
      close(connection);
    }
  });
}

LoopbackServer::~LoopbackServer() { stop(); }

std::vector<Request> LoopbackServer::take_requests() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(requests_, {});
}

void LoopbackServer::stop() {
  if (stopping_.exchange(true)) return;
  thread_.join();
  close(listener_);
}

void LoopbackServer::serve(int connection) {
  const Request request = read_request(connection);
  const std::scoped_lock lock(mutex_);
  requests_.push_back(request);
  const Response response = handler_(request);
  std::string bytes = fmt::format("HTTP/1.1 {} -\r\nConnection: close\r\nContent-Length: {}\r\n", response.status,
                                  response.body.size());
  for (const auto& [name, value] : response.headers) bytes += fmt::format("{}: {}\r\n", name, value);
  bytes += "\r\n";
  if (request.method != "HEAD") bytes += response.body.substr(0, response.cut_after);
  send(connection, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

}  // namespace sav::testing
