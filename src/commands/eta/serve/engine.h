#pragma once

#include "commands/eta/serve/answers.h"
#include "commands/eta/serve/data_folder.h"
#include "commands/eta/serve/sources.h"
#include "commands/eta/serve/watched_file.h"

namespace tripcast::commands::serve {

// Turns positions into snapshots, keeps the data folder, and takes up a new feed or model.
class engine {
 public:
  engine(call const& job, noticeboard& board);

  geo::timetable const& feed() const { return city_->feed; }
  // When the state that it has gone on from was saved, or 0.
  std::uint32_t resumed_at() const { return resumed_at_; }

  // Takes one delivery, and refreshes the board if that is due.
  void step(position_source& source);

 private:
  struct loaded_model {
    eta::model model;
    std::string identity;
  };

  std::shared_ptr<network const> load_feed(run_context& context) const;
  std::shared_ptr<loaded_model const> load_model(network const& city) const;
  std::unique_ptr<eta::tracker> new_tracker(network const& city, loaded_model const& fitted,
                                            model_file const* state) const;
  model_file state() const;
  void reload_changed();
  void keep_records();
  // Runs the work, and lists its failure under `topic` until it next succeeds.
  void attempt(std::string const& topic, std::function<void()> const& work);
  void set_problem(std::string const& topic, std::string const& problem);

  call const& job_;
  noticeboard& board_;
  watched_file feed_file_, model_file_;
  std::optional<data_folder> folder_;
  std::shared_ptr<network const> city_;
  std::shared_ptr<loaded_model const> model_;
  std::unique_ptr<eta::tracker> tracker_;
  status status_;
  std::map<std::string, std::string> problems_;
  std::uint32_t resumed_at_ = 0, published_ = 0;
  bool has_news_ = true;
  std::chrono::steady_clock::time_point last_look_, last_refresh_;
};

}  // namespace tripcast::commands::serve
