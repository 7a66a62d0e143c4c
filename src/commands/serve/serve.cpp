#include "commands/serve/serve.h"

#include <mutex>
#include <optional>

#include <nlohmann/json.hpp>
#include <spdlog/sinks/callback_sink.h>
#include <spdlog/spdlog.h>

#include "commands/serve/exports.h"
#include "commands/serve/recutter.h"
#include "commands/serve/saved_edit.h"
#include "core/fail.h"
#include "core/interrupt.h"
#include "core/json_file.h"
#include "core/progress.h"
#include "core/text.h"
#include "export/relink.h"
#include "export/review.h"
#include "report/review_page.h"
#include "server/local_server.h"

namespace sav {
namespace {

using Request = LocalServer::Request;
using Send = LocalServer::Send;

/// Those of the job that this thread is running.
thread_local std::vector<std::string> job_warnings;

/// While it lives, warnings are also kept in job_warnings.
struct WarningCollector {
  WarningCollector() {
    const auto keep = [](const spdlog::details::log_msg& message) {
      job_warnings.emplace_back(message.payload.begin(), message.payload.end());
    };
    spdlog::default_logger()
        ->sinks()
        .emplace_back(std::make_shared<spdlog::sinks::callback_sink_mt>(keep))
        ->set_level(spdlog::level::warn);
  }
  ~WarningCollector() { spdlog::default_logger()->sinks().pop_back(); }
  WarningCollector(const WarningCollector&) = delete;
  WarningCollector& operator=(const WarningCollector&) = delete;
};

std::string text_in(const Request& request, const std::string& key) {
  const auto found = request.query.find(key);
  return found == request.query.end() ? "" : found->second;
}

int64_t count_in(const Request& request, const std::string& key) {
  const std::optional<double> number = parse_number(text_in(request, key));
  if (!number || *number < 1 || *number > 1e15) fail("the {} must be a number from 1 up", key);
  return static_cast<int64_t>(*number);
}

}  // namespace

void serve_edit(Edit edit, const ServeOptions& options) {
  Outputs outputs = options.outputs;
  relink(edit.shoot, options.file, outputs.dialect.path_maps, MediaUse::kRender);
  SavedEdit saved(options.file, edit);
  const fs::path folder = saved.file().parent_path();
  const ReviewMedia media = make_proxies(edit, folder);

  LocalServer server(options.explain);
  for (const Proxy& proxy : media.angles) server.add_media(proxy.url, folder / proxy.url);
  server.add_media(media.sound.url, folder / media.sound.url);
  server.set_page([&] {
    const auto [current, page] = saved.open_page();
    return review_page_html(current, media, outputs.dialect.mark_below,
                            ReviewTool{saved.file().filename().string(), page, export_names()});
  });
  server.add_action("save", [&](const Request& request) {
    saved.save(count_in(request, "page"), count_in(request, "first"), parse_json(request.body, "the changes"));
  });

  // A job sends {"label", "share"} as it goes, and ends with {"result", "warnings"}.
  const auto add_job = [&](const std::string& name, std::function<nlohmann::json(const Request&)> work) {
    server.add_job(name, [&options, work = std::move(work)](const Request& request, const Send& send) {
      const ProgressWatcher watcher(
          [&](const std::string& label, double share) { send({{"label", label}, {"share", share}}); });
      job_warnings.clear();
      const nlohmann::json result = work(request);
      for (std::string& warning : job_warnings) warning = options.explain(warning);
      send({{"result", result}, {"warnings", job_warnings}});
    });
  };
  add_job("export", [&](const Request& request) {
    std::vector<std::string> paths;
    try {
      for (const fs::path& path :
           export_beside(saved.file(), saved.parse(request.body), text_in(request, "format"), outputs))
        spdlog::info("Wrote {}", paths.emplace_back(path.string()));
    } catch (const Interrupted&) {
      spdlog::info("An export was stopped, and left no file");
      throw;
    }
    return paths;
  });

  // The models are loaded when the user opens the settings, and not for one who only edits.
  std::mutex recutting;
  std::optional<Recutter> recutter;
  const auto with_recutter = [&](const auto& use) -> nlohmann::json {
    const std::scoped_lock lock(recutting);
    return use(recutter ? *recutter : recutter.emplace(edit, options.run));
  };
  add_job("prepare", [&](const Request&) { return with_recutter([](const Recutter&) { return true; }); });
  add_job("recut", [&](const Request& request) {
    const Edit current = saved.parse(request.body);
    return with_recutter([&](const Recutter& ready) { return review_edit_data(ready.recut(current)); });
  });

  const WarningCollector collector;
  options.on_ready(server.url(), server.one_time_url());
  server.run();
}

}  // namespace sav
