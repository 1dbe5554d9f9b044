#include "output.h"

#include <unistd.h>

#include <cstdlib>

#include "base/file.h"
#include "progress_line.h"

namespace opcompat {
namespace {

bool IsStandardOutput(const std::string& path) { return path.empty() || path == "-"; }

}  // namespace

void WriteOutput(const std::string& path, std::string_view bytes) {
  EndProgressLine();
  IsStandardOutput(path) ? WriteStandardOutput(bytes) : WriteFileAtomically(path, bytes);
}

void ProduceOutput(Workspace& workspace, const std::string& path, OutputKind kind,
                   const std::function<std::string()>& produce) {
  workspace.outputs().Add(path, kind);
  const std::string bytes = produce();
  workspace.outputs().CheckAll();
  WriteOutput(path, bytes);
}

Palette PaletteFor(const std::string& path) {
  const char* no_color = std::getenv("NO_COLOR");
  return Palette(IsStandardOutput(path) && ::isatty(STDOUT_FILENO) == 1 &&
                 (no_color == nullptr || *no_color == '\0'));
}

}  // namespace opcompat
