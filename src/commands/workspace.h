#pragma once

#include <functional>
#include <optional>
#include <string>

#include "commands/output_guard.h"
#include "commands/reading_findings.h"
#include "gate/project.h"
#include "policy/config.h"
#include "source/sources.h"

namespace opcompat {

// The flags that most commands share. A flag that was not given is empty.
struct WorkspaceOptions {
  // Where to look for the config, the ops and the history.
  std::string folder = ".";
  // The value of each --ops. Workspace splits those of the form A+B.
  SourceList ops{};
  std::string history{}, config_path{};
  // For a command that writes the config, `config_path` need not exist.
  bool may_lack_config = false;
  CppOptions cpp{};
  LibraryOptions libraries{};

  // Called with each complete line for standard error.
  std::function<void(const std::string&)> on_message = [](const std::string&) {};
};

// What one run of a command works with: its config, its project's files and its sources. A flag
// wins over the config, and the config over what is found in the folder.
class Workspace {
 public:
  // Throws if the config is not valid.
  explicit Workspace(WorkspaceOptions options);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  const WorkspaceOptions& options() const { return options_; }
  // Empty if there is no file.
  const Config& config() const { return config_; }
  // Where the config is, or would be.
  const std::string& config_path() const { return spec_.config_path; }
  std::optional<std::string> FindConfigAbove() const { return opcompat::FindConfigAbove(spec_); }
  Sources& sources() { return sources_; }
  const Sources& sources() const { return sources_; }
  OutputGuard& outputs() { return outputs_; }

  // These throw if `options().folder` is not a folder.
  const ProjectSpec& Project() const;
  SourceList FindOps() const;
  // Also throws if there are no ops.
  SourceList Ops() const;
  // A history that was named is returned even if nothing is there.
  std::optional<std::string> FindHistoryOf(const SourceList& ops) const;

  // From now on, findings about how C++ was read go to the result and not to `on_message`.
  ReadingFindings& CollectReadingFindings() { return reading_ ? *reading_ : reading_.emplace(); }

  // If one of these targets is "installed", captures that TensorFlow and makes it a release.
  void CaptureIfInstalled(const std::vector<std::string>& targets);

  void Warn(const std::string& message) const;
  // Call this once the command has read all its sources.
  void WarnOfUnusedFlags() const;

  // "opcompat update", with the flags that make it work on the same files.
  std::string UpdateCommandLine() const;
  // The file that a CI service should show a finding in, if the finding has none of its own.
  std::string FallbackFile() const;

 private:
  void HandleReadingFinding(Finding finding);

  WorkspaceOptions options_;
  ProjectSpec spec_;
  Config config_;
  std::optional<ReadingFindings> reading_;
  Sources sources_;
  OutputGuard outputs_;
};

// Parses a config from either side of a change.
Config ParseConfigFile(const ConfigFile& file);

}  // namespace opcompat
