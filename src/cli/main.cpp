#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iostream>

#include "cli/cli.h"
#include "cli/progress_bar.h"

namespace {

std::atomic<bool> stop_requested = false;

// The first signal lets the job tidy up; a second one ends it at once.
void request_stop(int signal) {
  stop_requested = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

int main(int count, char** words) {
  for (int const signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, request_stop) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
  std::signal(SIGXFSZ, SIG_IGN);  // a write past the limit on file size then fails like any other
  // Jobs free and take back arrays of many megabytes, and having the kernel zero them each time is slow.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);

  tripcast::run_context context;
  context.stop_requested = &stop_requested;
  if (isatty(STDERR_FILENO) != 0) context.on_progress = tripcast::cli::progress_bar(std::cerr);
  return tripcast::cli::run({words + 1, words + count}, context, std::cout, std::cerr);
}
