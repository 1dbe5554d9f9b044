#include <cstdio>
#include <exception>
#include <new>

#include "base/interrupt.h"
#include "base/text.h"
#include "command_line.h"

int main(int argc, char** argv) {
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
