#include "commands/eta/serve/engine.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "core/text.h"
#include "io/gtfs.h"

namespace tripcast::commands::serve {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

constexpr std::uint32_t idle_refresh_seconds = 5;

}  // namespace

engine::engine(call const& job, noticeboard& board)
    : job_(job),
      board_(board),
      feed_file_(job.args.text("gtfs")),
      model_file_(job.args.text("model")),
      city_(load_feed(job.context)),
      model_(load_model(*city_)) {
  bool const is_replay = job.args.has("replay");
  if (job.args.has("data") || !is_replay)
    folder_.emplace(job.args.has("data") ? job.args.text("data") : "tripcast-live");
  auto saved = folder_ ? folder_->saved_state(job.context) : std::nullopt;
  if (saved && !is_replay && saved->header.at("now") > wall_clock()) saved.reset();
  if (saved) resumed_at_ = status_.now = saved->header.at("now");
  tracker_ = new_tracker(*city_, *model_, saved ? &*saved : nullptr);
}

std::shared_ptr<network const> engine::load_feed(run_context& context) const {
  return std::make_shared<network const>(io::read_gtfs(job_.args.text("gtfs"), context), job_.args.number("radius"),
                                         context);
}

std::shared_ptr<engine::loaded_model const> engine::load_model(network const& city) const {
  if (!job_.args.has("model"))
    return std::make_shared<loaded_model const>(eta::model::unfitted(city.feed.timezone), "");
  auto const held = job_.files.model(job_.args.text("model"), "eta");
  auto const& file = held->file;
  if (file.header.at("timezone") != city.feed.timezone) {
    throw input_error(job_.args.text("model"),
                      std::format("the model is for the time zone {}, and the feed is in {}",
                                  file.header.at("timezone").get<std::string>(), city.feed.timezone),
                      "Fit it with this --gtfs.");
  }
  auto const& links = file.blobs.at("links");
  return std::make_shared<loaded_model const>(
      eta::model::load(file), std::to_string(std::hash<std::string_view>{}({links.data(), links.size()})));
}

std::unique_ptr<eta::tracker> engine::new_tracker(network const& city, loaded_model const& fitted,
                                                  model_file const* state) const {
  auto made =
      std::make_unique<eta::tracker>(city.feed, city.lines, fitted.model,
                                     eta::tracker_limits{static_cast<std::size_t>(job_.args.number("max-vehicles")),
                                                         job_.args.whole_number("expire")});
  if (state != nullptr) made->restore(*state, state->header.at("model") == fitted.identity, job_.context);
  return made;
}

model_file engine::state() const {
  model_file file{data_folder::state_kind, {{"now", status_.now}, {"model", model_->identity}}};
  tracker_->save(file);
  return file;
}

void engine::set_problem(std::string const& topic, std::string const& problem) {
  auto const before = std::exchange(problems_[topic], problem);
  if (problem != before) job_.context.tell(problem.empty() ? "over: " + before : problem);
}

void engine::attempt(std::string const& topic, std::function<void()> const& work) {
  try {
    work();
    set_problem(topic, "");
  } catch (std::exception const& failure) {
    job_.context.check_stop();
    set_problem(topic, topic + ": " + failure.what());
  }
}

void engine::keep_records() {
  auto const observed = std::exchange(tracker_->observed, {});
  if (!folder_) return;
  attempt("observations are not being saved", [&] {
    folder_->append(observed, city_->feed);
    folder_->save(state());
  });
}

void engine::reload_changed() {
  auto const change_to = [&](std::shared_ptr<network const> city, std::shared_ptr<loaded_model const> fitted,
                             char const* what) {
    keep_records();
    auto const before = state();
    auto made = new_tracker(*city, *fitted, &before);
    made->accuracy = tracker_->accuracy;
    tracker_ = std::move(made), city_ = std::move(city), model_ = std::move(fitted);
    has_news_ = true;
    job_.context.tell(std::format("loaded the new {}", what));
  };
  if (feed_file_.has_changed()) {
    attempt("the old GTFS feed stays in use", [&] {
      run_context own;  // so that logs and unpacked files do not pile up
      own.threads = job_.context.threads, own.stop_requested = job_.context.stop_requested,
      own.temporary_root = job_.context.temporary_root;
      auto city = load_feed(own);
      if (city->feed.timezone != city_->feed.timezone || city->lines.lines.empty())
        throw input_error(job_.args.text("gtfs"), "the feed has another time zone, or no trips",
                          "Restart to serve it.");
      change_to(std::move(city), model_, "GTFS feed");
    });
  }
  if (job_.args.has("model") && model_file_.has_changed())
    attempt("the old model stays in use", [&] { change_to(city_, load_model(*city_), "model"); });
}

void engine::step(position_source& source) {
  if (steady_clock::now() > last_look_ + 500ms) reload_changed(), last_look_ = steady_clock::now();
  auto const [now, positions, is_behind] = source.take();
  auto const began = steady_clock::now();
  if (std::exchange(status_.now, now) != now || !positions.empty()) tracker_->add(positions, now, job_.context);
  for (auto const& one : positions) {
    if (one.time <= now + 60 && one.time > status_.newest_position)
      status_.newest_position = static_cast<std::uint32_t>(std::min<epoch_seconds>(one.time, now));
  }
  status_.count(std::exchange(tracker_->fates, {}));
  has_news_ |= !positions.empty();
  // A feed's content may change only with its timestamp.
  bool const is_due = now > published_ && (has_news_ || now >= published_ + idle_refresh_seconds);
  if (is_due && (!is_behind || began > last_refresh_ + 250ms)) {
    auto made = std::make_shared<snapshot const>(city_, tracker_->outlooks(now), now, job_.context);
    status_.vehicles = made->vehicle_count, status_.forecasts = made->forecast_count;
    board_.forecasts.store(std::move(made));
    status_.refresh_seconds = std::chrono::duration<double>(steady_clock::now() - began).count();
    ++status_.refreshes;
    published_ = now;
    if (std::exchange(has_news_, false)) keep_records();
    last_refresh_ = steady_clock::now();
  } else if (is_behind) {
    return;
  }
  set_problem("source", source.problem());
  status_.problems.assign_range(problems_ | std::views::values | std::views::filter(std::not_fn(&std::string::empty)));
  status_.source = source.describe(), status_.method = model_->model.method, status_.accuracy = tracker_->accuracy;
  board_.health.store(std::make_shared<status const>(status_));
}

}  // namespace tripcast::commands::serve
