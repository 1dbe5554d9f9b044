#include <filesystem>
#include <memory>
#include <set>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "command.h"
#include "project_arguments.h"
#include "report/sections/update_section.h"
#include "report_options.h"
#include "source/project_files.h"
#include "source_arguments.h"

namespace opcompat {
namespace {

class UpdateCommand : public Command {
 public:
  Description Describe() const override {
    return {"update", "Append new and changed ops to the history",
            "opcompat update\n"
            "opcompat update --check\n"
            "opcompat update --accept-breaking 'Experimental*'"};
  }

  void Declare(Arguments& arguments) override {
    project_.Declare(arguments);
    arguments.Flag("--check", is_dry_run_, "Write nothing, and exit 1 if the history is behind");
    arguments.Repeated("--accept-breaking", "OP", accepted_,
                       "Drop the entries that this op (or glob) no longer suits");
    sources_.Declare(arguments);
    report_.Declare(arguments);
  }

  ExitCode Run() override {
    Sources sources = sources_.Open();
    const std::string ops = project_.Ops();
    const Registry registry = sources.LoadRegistry(ops);
    const std::string path = HistoryPath(ops);

    // The lock spans reading and writing, so that two updates at once lose nothing.
    const std::string real_path = RealPath(path);
    Descriptor lock;
    if (!is_dry_run_) {
      std::filesystem::create_directories(ParentOf(real_path));
      lock = LockFolder(ParentOf(real_path));
    }
    const StoredHistory stored = sources.LoadStoredHistory(path);
    UpdatePlan plan = PlanUpdate(stored.history, registry, accepted_, RaisedRules());
    if (report_.KeepsErrors(plan.refusals)) return Refuse(plan, registry, path);
    const Findings excused = SkipRefusedOps(plan);

    const std::vector<FileChange> changes = ChangedFiles(stored, plan);
    if (!is_dry_run_) {
      if (stored.is_folder) std::filesystem::create_directory(path);
      WriteChanges(changes);
    }
    const bool is_behind = is_dry_run_ && !plan.ChangesNothing();
    Report report{
        .title = fmt::format("{} {} {}.", path, DescribeOutcome(plan, stored), registry.label()),
        .findings = plan.warnings,
        .sections = {MakeUpdateSection(plan, !is_dry_run_ && !plan.ChangesNothing())}};
    if (!excused.empty()) {
      Append(report.findings, excused);
      report.notes.emplace_back(
          "Ops whose errors the config excuses were passed over; --accept-breaking records one.");
    }
    if (is_behind) report.notes.push_back("Run: " + CommandLineAccepting(accepted_));
    return report_.Publish(std::move(report), {},
                           is_behind ? ExitCode::kFailed : ExitCode::kPassed);
  }

 private:
  std::set<const Rule*> RaisedRules() const {
    std::set<const Rule*> raised;
    for (const auto& [rule, severity] : project_.config().Get().severities) {
      if (severity == Severity::kError) raised.insert(rule);
    }
    return raised;
  }

  std::string HistoryPath(const std::string& ops) const {
    std::string path =
        project_.FindHistoryOf(ops).value_or(DefaultHistoryPath(project_.Folder(), ops));
    const bool is_missing = !Disk().Has(path);
    if (path == "-" || (is_missing && path.find(':') != std::string::npos)) {
      throw Error("cannot update {}: the history must be a file or a folder on disk", path);
    }
    return path;
  }

  std::string_view DescribeOutcome(const UpdatePlan& plan, const StoredHistory& stored) const {
    if (plan.ChangesNothing()) return "is up to date with";
    if (is_dry_run_) return "is behind";
    return stored.files.empty() ? "was created from" : "was updated from";
  }

  std::string CommandLineAccepting(const std::vector<std::string>& ops) const {
    std::string line = project_.UpdateCommandLine() + sources_.AsTyped();
    for (const std::string& op : ops) line += " --accept-breaking " + ShellQuote(op);
    return line;
  }

  ExitCode Refuse(const UpdatePlan& plan, const Registry& registry, const std::string& path) const {
    Report report{.title = fmt::format("{} was not updated from {}.", path, registry.label()),
                  .findings = plan.refusals};
    if (!plan.acceptable.empty()) {
      constexpr std::size_t kMostNamed = 10;
      std::vector<std::string> ops = accepted_;
      if (plan.acceptable.size() > kMostNamed) {
        ops.emplace_back("OP");
      } else {
        ops.insert(ops.end(), plan.acceptable.begin(), plan.acceptable.end());
      }
      report.notes.push_back("To give up the old graphs on purpose, run: " +
                             CommandLineAccepting(ops));
    }
    return report_.Publish(std::move(report), {}, ExitCode::kFailed);
  }

  ProjectArguments project_;
  bool is_dry_run_ = false;
  std::vector<std::string> accepted_;
  SourceArguments sources_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeUpdateCommand() { return std::make_unique<UpdateCommand>(); }

}  // namespace opcompat
