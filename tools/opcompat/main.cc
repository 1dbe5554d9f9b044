#include <malloc.h>

#include <cstdio>
#include <exception>
#include <new>

#include "base/interrupt.h"
#include "base/text.h"
#include "command_line.h"

namespace {

// By default, the heap of each thread grows by one page at a time, with a system call for each.
// Choosing a step also stops malloc from raising the size from which it maps a block by itself.
void GrowHeapInLargeSteps() {
  constexpr int kStep = 4 << 20;
  ::mallopt(M_TOP_PAD, kStep);
  ::mallopt(M_MMAP_THRESHOLD, kStep);
}

}  // namespace

int main(int argc, char** argv) {
  GrowHeapInLargeSteps();
  opcompat::HandleSignals();
  try {
    return static_cast<int>(opcompat::RunCommandLine(argc, argv));
  } catch (const std::bad_alloc&) {
    std::fputs("opcompat: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fputs("opcompat: error: ", stderr);
    for (const std::string_view line : opcompat::Split(error.what(), '\n')) {
      std::fprintf(stderr, "%s\n", opcompat::Printable(line).c_str());
    }
  }
  return static_cast<int>(opcompat::ExitCode::kCouldNotCheck);
}
