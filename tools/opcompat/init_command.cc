#include <filesystem>
#include <memory>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "command.h"
#include "policy/path_guard.h"
#include "policy/starting_config.h"
#include "project_arguments.h"
#include "report_options.h"
#include "source/project_files.h"
#include "source_arguments.h"

namespace opcompat {
namespace {

// A link to nothing counts too: writing to it would make a file somewhere else.
bool IsTaken(const std::string& path) {
  return std::filesystem::exists(std::filesystem::symlink_status(path));
}

// How a config in `folder` names a source, or "" if it may not.
std::string SpellingInConfig(const std::string& source, const std::string& folder) {
  if (IsReleaseSpelling(source)) return source;
  if (source.find(':') != std::string::npos || !HazardOfPath(source).empty()) return "";
  const std::string path = std::filesystem::relative(std::filesystem::absolute(source), folder);
  return path == "-" ? "./-" : path;
}

class InitCommand : public Command {
 public:
  Description Describe() const override {
    return {"init", "Write a starting opcompat.toml and history",
            "opcompat init\nopcompat init --ops src/ops"};
  }

  void Declare(Arguments& arguments) override {
    project_.Declare(arguments);
    project_.config().AllowAbsence();
    sources_.Declare(arguments);
    report_.Declare(arguments);
  }

  ExitCode Run() override {
    const Descriptor lock = LockFolder(project_.Folder());
    const std::string config_path = project_.config().Path();
    if (IsTaken(config_path)) {
      throw Error("{} exists already; to make or extend the history, run: {}", config_path,
                  project_.UpdateCommandLine() + sources_.AsTyped());
    }
    Sources sources = sources_.Open();
    const std::string ops = project_.Ops();
    const Registry registry = sources.LoadRegistry(ops);
    const std::string history =
        project_.FindHistoryOf(ops).value_or(DefaultHistoryPath(project_.Folder(), ops));
    const std::string folder = ParentOf(config_path);
    const std::string config =
        StartingConfig(SpellingInConfig(ops, folder), SpellingInConfig(history, folder)) +
        CppTable(CppSettings(folder));
    const bool names_ops = !ParseConfig(config, config_path, folder).ops.empty();

    Report report;
    if (IsTaken(history) || history == "-" || history.find(':') != std::string::npos) {
      report.title = fmt::format("Wrote {}, and kept {} ({}).", config_path, history,
                                 Count(sources.LoadHistory(history).ops().size(), "op"));
    } else if (report.findings = StartHistory(sources, registry, history);
               report.findings.empty()) {
      report.title = fmt::format("Wrote {}, and {} with the {} of {}.", config_path, history,
                                 Count(registry.ops().size(), "op"), registry.label());
    } else {
      report.title = fmt::format("Wrote nothing, since {} has invalid ops.", registry.label());
      report_.Write(report, ExitCode::kFailed);
      return ExitCode::kFailed;
    }
    WriteFileAtomically(config_path, config);
    report.notes.push_back("Commit both, then run: " + CheckCommandLine(names_ops ? "" : ops));
    report_.Write(report);
    return ExitCode::kPassed;
  }

 private:
  // Gives the errors that kept it from being written.
  static Findings StartHistory(const Sources& sources, const Registry& registry,
                               const std::string& path) {
    const StoredHistory stored = sources.LoadStoredHistory(path);
    const UpdatePlan plan = PlanUpdate(stored.history, registry, {});
    if (plan.refusals.empty()) {
      std::filesystem::create_directories(stored.is_folder ? path : ParentOf(path));
      WriteChanges(ChangedFiles(stored, plan));
    }
    return plan.refusals;
  }

  // The history is made with these, so `check` must have them too.
  Config CppSettings(const std::string& folder) const {
    const CppOptions& given = sources_.cpp_options();
    Config config{.defines = given.defines, .excludes = given.excludes, .release = given.release};
    for (const std::string& path : given.include_folders) {
      config.include_folders.push_back(
          path.starts_with('/')
              ? path
              : std::filesystem::relative(std::filesystem::absolute(path), folder).string());
    }
    return config;
  }

  std::string CheckCommandLine(const std::string& ops) const {
    const std::string& config = project_.config().given_path();
    return "opcompat check" +
           (project_.Folder() == "." ? "" : " " + ShellQuote(project_.Folder())) +
           (ops.empty() ? "" : " --ops " + ShellQuote(ops)) +
           (config.empty() ? "" : " --config " + ShellQuote(config));
  }

  ProjectArguments project_;
  SourceArguments sources_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeInitCommand() { return std::make_unique<InitCommand>(); }

}  // namespace opcompat
