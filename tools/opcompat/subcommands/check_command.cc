#include <memory>

#include "base/subprocess.h"
#include "commands/gate/check.h"
#include "report_options.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

HookCall HookCallFromEnvironment() {
  // Git tells its hooks which index is being committed.
  return {.is_run_by_hand = EnvironmentVariable("PRE_COMMIT") == "1" &&
                            EnvironmentVariable("GIT_INDEX_FILE").empty(),
          .from_ref = EnvironmentVariable("PRE_COMMIT_FROM_REF"),
          .to_ref = EnvironmentVariable("PRE_COMMIT_TO_REF")};
}

class CheckCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"check", "Check today's ops against their history",
            "opcompat check\n"
            "opcompat check --base origin/main --format github\n"
            "opcompat check --ops src --base main\n"
            "opcompat check --staged\n"
            "git diff | opcompat check --patch -"};
  }

  void Declare(Arguments& arguments) override {
    DeclareProject(arguments);
    arguments.Option("--base", "REV", request_.base,
                     "Judge what changed since the merge base with REV");
    arguments.Flag("--staged", request_.is_staged, "Judge what is staged for the next commit");
    arguments.Option("--patch", "FILE", request_.patch,
                     "Judge a unified diff; - is standard input");
    arguments.Flag("--verify", request_.verifies, "Also run the ops and dtypes that changed");
    arguments.List("--model", "FILE", request_.models,
                   "Also say which of these models the ops break");
    DeclareSources(arguments);
    report_.Declare(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    request_.hook = HookCallFromEnvironment();
    return report_.Publish(workspace, [&] { return RunCheck(workspace, request_); });
  }

  CheckRequest request_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeCheckCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace opcompat
