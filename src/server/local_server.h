#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include <nlohmann/json_fwd.hpp>

namespace sav {

/// Serves one page to the user's own browser. It listens on loopback, and refuses every request that lacks its random
/// token, names another host, or comes from another site. See docs/review.md.
class LocalServer {
 public:
  struct Request {
    std::map<std::string, std::string> query;
    std::string body;
  };
  /// Sends the page a line of JSON, from any thread. Throws Interrupted once the page has stopped listening.
  using Send = std::function<void(const nlohmann::json&)>;
  /// Gives the message that the page is to show for a failure.
  using Explain = std::function<std::string(const std::string&)>;

  /// Takes a free port.
  explicit LocalServer(Explain explain);
  ~LocalServer();
  LocalServer(const LocalServer&) = delete;
  LocalServer& operator=(const LocalServer&) = delete;

  // Names are relative to the page. Handlers run side by side, and what they throw reaches the page as {"error": ...}.
  void set_page(std::function<std::string()> html);
  void add_media(const std::string& name, const std::filesystem::path& file);
  /// A POST that is carried out even if the page is gone by then.
  void add_action(const std::string& name, std::function<void(const Request&)> action);
  /// A POST that reports as it goes.
  void add_job(const std::string& name, std::function<void(const Request&, const Send&)> job);

  [[nodiscard]] std::string url() const;
  /// Leads to url() once. Other users can read a browser's command line, so that must not hold the token.
  [[nodiscard]] std::string one_time_url() const;

  /// Returns after Ctrl-C.
  void run();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sav
