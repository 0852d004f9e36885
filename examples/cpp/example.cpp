// Run it in the folder that `tripcast demo` wrote.
#include <commands/command.h>

#include <print>

int main() {  // NOLINT(bugprone-exception-escape)
  tripcast::run_context context;
  auto const& evaluate = tripcast::commands::command_named("choice evaluate");
  auto const summary = execute(evaluate, {{"choices", {"interviews.csv"}}, {"attributes", {"time"}}}, context);
  std::println("{}", summary["finding"].get<std::string>());
}
