#include "commands/capture.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "capture/capture.h"
#include "release/release_file.h"
#include "report/release_summary.h"

namespace opcompat {

std::string RunCapture(Workspace& workspace, const CaptureRequest& request) {
  if (!IsReleasePath(request.output)) {
    throw Error("commands know a release file by its name, so write to {}",
                ShellQuote((request.output == "-" ? "NAME" : request.output) + ".release"));
  }
  workspace.outputs().Add(request.output, OutputKind::kText);
  const pb::ReleaseRecord record = Capture({.spelling = request.target,
                                            .modules = request.modules,
                                            .loads = workspace.options().libraries.loads},
                                           workspace.sources());
  workspace.outputs().CheckAll();
  WriteFileAtomically(request.output, ReleaseFileBytes(record));
  return SummarizeRelease(record, request.output);
}

}  // namespace opcompat
