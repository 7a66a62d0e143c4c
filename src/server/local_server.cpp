#include "server/local_server.h"

#include <array>
#include <atomic>
#include <future>
#include <mutex>
#include <thread>

#include <fmt/ranges.h>
#include <httplib.h>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "core/interrupt.h"
#include "core/platform.h"
#include "sav/error.h"

namespace sav {
namespace {

using Status = httplib::StatusCode;
using Routing = httplib::Server::HandlerResponse;

constexpr const char* kLoopback = "127.0.0.1";
constexpr size_t kMostBodyBytes = size_t{64} << 20;
/// A browser opens six connections to a host, and a video that is sent whole would hold one for good.
constexpr ssize_t kMostRangeBytes = ssize_t{1} << 20;

std::string random_token() {
  std::array<unsigned char, 16> bytes{};
  fill_with_random(bytes);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// Takes equally long wherever they differ.
bool begins_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  int differences = 0;
  for (size_t i = 0; i < secret.size(); ++i) differences |= text[i] ^ secret[i];
  return differences == 0;
}

std::string json_line(const nlohmann::json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace) + '\n';
}

LocalServer::Request request_of(const httplib::Request& request) {
  return {{request.params.begin(), request.params.end()}, request.body};
}

}  // namespace

struct LocalServer::State {
  Explain explain;
  httplib::Server http;
  int port = 0;
  std::string root = "/" + random_token() + "/", one_time_path = "/" + random_token();
  std::atomic<bool> was_opened = false;
  std::map<std::string, fs::path> media;

  [[nodiscard]] std::string error_line(const std::exception& error) const {
    return json_line({{"error", explain(error.what())}});
  }

  /// Another name for this address is how a site gets round the browser's rule of the same origin.
  [[nodiscard]] bool is_from_own_page(const httplib::Request& request) const {
    const std::string host = request.get_header_value("Host");
    if (host != fmt::format("{}:{}", kLoopback, port) && host != fmt::format("localhost:{}", port)) return false;
    return request.has_header("Origin") ? request.get_header_value("Origin") == "http://" + host
                                        : request.method == "GET" || request.method == "HEAD";
  }

  Routing guard(const httplib::Request& request, httplib::Response& response) {
    const bool is_own = is_from_own_page(request);
    if (is_own && begins_with_secret(request.path, root)) return Routing::Unhandled;
    if (is_own && begins_with_secret(request.path, one_time_path) && !was_opened.exchange(true)) {
      response.set_redirect(root);
    } else {
      response.status = Status::Forbidden_403;
      response.set_content("Open the address that sav-select printed.\n", "text/plain");
    }
    return Routing::Handled;
  }

  void send_media(const httplib::Request& request, httplib::Response& response) const {
    const auto file = media.find(request.path.substr(root.size()));
    if (file == media.end()) {
      response.status = Status::NotFound_404;
      return;
    }
    // The library answers the ranges that the request has after this.
    for (auto& [first, last] : const_cast<httplib::Ranges&>(request.ranges)) {
      if (first >= 0 && last < 0) last = first + std::min(kMostRangeBytes - 1, SSIZE_MAX - first);
    }
    response.set_header("Accept-Ranges", "bytes");
    response.set_file_content(file->second.string(), extension_of(file->second) == ".mp4" ? "video/mp4" : "audio/mp4");
  }
};

LocalServer::LocalServer(Explain explain) : state_(std::make_unique<State>(std::move(explain))) {
  httplib::Server& http = state_->http;
  http.set_socket_options([](socket_t) {});  // By default, other programs may listen on the port too.
  http.set_tcp_nodelay(true);
  http.set_payload_max_length(kMostBodyBytes);
  http.set_default_headers({{"Referrer-Policy", "same-origin"},
                            {"X-Content-Type-Options", "nosniff"},
                            {"X-Frame-Options", "DENY"},
                            {"Cross-Origin-Resource-Policy", "same-origin"}});
  http.set_pre_routing_handler(std::bind_front(&State::guard, state_.get()));
  http.Get(state_->root + ".+", std::bind_front(&State::send_media, state_.get()));
  http.set_exception_handler([this](const auto&, httplib::Response& response, const std::exception_ptr& thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const std::exception& error) {
      response.status = dynamic_cast<const Error*>(&error) ? Status::BadRequest_400 : Status::InternalServerError_500;
      response.set_content(state_->error_line(error), "application/json");
    }
  });
  state_->port = http.bind_to_any_port(kLoopback);
  if (state_->port < 0) throw SystemError(fmt::format("cannot listen on {}; write an .html page instead", kLoopback));
}

LocalServer::~LocalServer() = default;

void LocalServer::set_page(std::function<std::string()> html) {
  state_->http.Get(state_->root, [html = std::move(html)](const httplib::Request&, httplib::Response& response) {
    response.set_header("Cache-Control", "no-store");
    response.set_content(html(), "text/html; charset=utf-8");
  });
}

void LocalServer::add_media(const std::string& name, const fs::path& file) { state_->media[name] = file; }

void LocalServer::add_action(const std::string& name, std::function<void(const Request&)> action) {
  state_->http.Post(state_->root + name,
                    [action = std::move(action)](const httplib::Request& request, httplib::Response& response) {
                      action(request_of(request));
                      response.set_content("{}\n", "application/json");
                    });
}

void LocalServer::add_job(const std::string& name, std::function<void(const Request&, const Send&)> job) {
  const auto carry_out = [this, job = std::move(job)](const Request& request, size_t, httplib::DataSink& sink) {
    std::mutex mutex;
    const auto write = [&](const std::string& line) {
      const std::scoped_lock lock(mutex);
      return sink.write(line.data(), line.size());
    };
    try {
      job(request, [&](const nlohmann::json& json) {
        if (!write(json_line(json))) throw Interrupted();
      });
    } catch (const std::exception& error) {
      write(state_->error_line(error));
    }
    sink.done();
    return true;
  };
  state_->http.Post(state_->root + name, [carry_out](const httplib::Request& request, httplib::Response& response) {
    response.set_chunked_content_provider("application/x-ndjson", std::bind_front(carry_out, request_of(request)));
  });
}

std::string LocalServer::url() const { return fmt::format("http://{}:{}{}", kLoopback, state_->port, state_->root); }

std::string LocalServer::one_time_url() const {
  return fmt::format("http://{}:{}{}", kLoopback, state_->port, state_->one_time_path);
}

void LocalServer::run() {
  httplib::Server& http = state_->http;
  const std::future listener = std::async(std::launch::async, [&] { http.listen_after_bind(); });
  http.wait_until_ready();
  while (http.is_running() && !interrupt_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  http.stop();
  listener.wait();
}

}  // namespace sav
