#include "project_arguments.h"

#include "base/error.h"
#include "base/text.h"
#include "source/project_files.h"

namespace opcompat {

void ProjectArguments::Declare(Arguments& arguments) {
  arguments.Option("DIR", "", folder_, "Where to look for the files (default: .)");
  arguments.Option("--ops", "SOURCE", ops_, "Today's ops (default: found under DIR)");
  arguments.Option("--history", "SOURCE", history_, "Their history (default: found beside them)");
  DeclareConfigOnly(arguments);
}

void ProjectArguments::DeclareConfigOnly(Arguments& arguments) {
  config_ = arguments.config();
  config_->LookIn(folder_);
}

const std::string& ProjectArguments::Folder() const {
  const FileTree::Kind kind = Disk().KindOf(folder_);
  if (kind == FileTree::Kind::kFolder) return folder_;
  if (kind == FileTree::Kind::kMissing) throw Error("there is no folder {}", folder_);
  throw Error("{} is not a folder; to name a file, use --ops {}", folder_, ShellQuote(folder_));
}

std::optional<std::string> ProjectArguments::FindOps() const {
  const std::string& named = ops_.empty() ? config_->Get().ops : ops_;
  return named.empty() ? FindOpsFile(Disk(), Folder()) : named;
}

std::string ProjectArguments::Ops() const {
  if (auto ops = FindOps()) return *ops;
  throw Error("found no ops.pbtxt in {}, or in data/ or tensorflow/core/ops/ there; use --ops",
              folder_ == "." ? "this folder" : folder_);
}

std::optional<std::string> ProjectArguments::FindHistoryOf(const std::string& ops) const {
  const std::string& named = history_.empty() ? config_->Get().history : history_;
  return named.empty() ? FindHistory(Disk(), Folder(), ops) : named;
}

ProjectPaths ProjectArguments::PathsIn(const Config& config) const {
  ProjectPaths paths;
  if (ops_.empty() && !config.ops.empty()) paths.ops = config.ops;
  if (history_.empty() && !config.history.empty()) paths.history = config.history;
  return paths;
}

std::string ProjectArguments::UpdateCommandLine() const {
  std::string line = "opcompat update";
  if (folder_ != ".") line += " " + ShellQuote(folder_);
  if (!ops_.empty()) line += " --ops " + ShellQuote(ops_);
  if (!history_.empty()) line += " --history " + ShellQuote(history_);
  if (!config_->given_path().empty()) line += " --config " + ShellQuote(config_->given_path());
  return line;
}

}  // namespace opcompat
