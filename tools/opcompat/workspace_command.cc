#include "workspace_command.h"

#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "capture/installed.h"
#include "progress_line.h"
#include "runtime/runtime.h"

namespace opcompat {

void WorkspaceCommand::DeclareProject(Arguments& arguments) {
  arguments.Option("DIR", "", options_.folder, "Where to look for the files (default: .)");
  arguments.Repeated("--ops", "SOURCE", options_.ops,
                     "Today's ops (default: found under DIR); give it again for more");
  arguments.Option("--history", "SOURCE", options_.history,
                   "Their history (default: found beside them)");
}

void WorkspaceCommand::DeclareSources(Arguments& arguments) {
  arguments.Option("--config", "FILE", options_.config_path,
                   "The config (default: opcompat.toml, if any)");
  CppOptions& cpp = options_.cpp;
  arguments.Repeated("-I,--include", "DIR", cpp.include_folders,
                     "For C++: look for headers here too");
  arguments.Repeated("-D,--define", "NAME[=VALUE]", cpp.defines, "For C++: define a macro");
  arguments.Repeated("--exclude", "GLOB", cpp.excludes,
                     "For C++: leave these files or folders out");
  arguments.Repeated("--exclude-op", "OP", cpp.excluded_ops,
                     "For C++: leave this op unchecked if its registration cannot be read");
  arguments.Option("--tf", "VERSION", cpp.release,
                   "For C++: the release that defines type classes such as numbertype (default: "
                   "that of the headers, else the newest)");
  arguments.Repeated("--load", "LIB", options_.libraries.loads,
                     "For a TensorFlow library: load these custom ops into it");
  arguments_.emplace(arguments);
}

ExitCode WorkspaceCommand::Run() {
  std::vector<std::string>& libraries = options_.libraries.named;
  for (const std::string& value : arguments_.value().GivenValues("--load")) {
    libraries.push_back(value);
    if (value.find(".so") == std::string::npos) continue;
    for (std::string& source : SplitSources(value)) libraries.push_back(std::move(source));
  }
  // The user may be typing a source on the same terminal.
  if (::isatty(STDIN_FILENO) == 1 && std::ranges::count(libraries, "-") > 0) EndProgressLine();
  std::erase_if(libraries, [](const std::string& value) {
    return !IsLibraryPath(value) && value != kInstalled;
  });
  options_.on_message = [](const std::string& line) { PrintMessage(Printable(line)); };
  Workspace workspace(options_);
  const ExitCode code = RunIn(workspace);
  workspace.WarnOfUnusedFlags();
  return code;
}

}  // namespace opcompat
