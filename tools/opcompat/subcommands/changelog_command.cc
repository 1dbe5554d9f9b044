#include <memory>

#include "base/error.h"
#include "commands/changelog.h"
#include "output.h"
#include "report/changelog/formats.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class ChangelogCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"changelog", "Write release notes for the ops, between sources or commit by commit",
            "opcompat changelog v1.0:ops.pbtxt ops.pbtxt\n"
            "opcompat changelog tf:2.17 tf:2.18 tf:2.19 --format html -o changes.html\n"
            "opcompat changelog --git v1.0..HEAD"};
  }

  void Declare(Arguments& arguments) override {
    arguments.List("SOURCES", "SOURCE", request_.sources, "Two or more, oldest first");
    arguments.Option("--git", "A..B", request_.range, "Go through these commits instead");
    arguments.Repeated("--ops", "PATH", options().ops,
                       "With --git, where the ops are (default: found as check finds them)");
    DeclareSources(arguments);
    arguments.Option("--format", "FORMAT", format_, "markdown (the default), html or json");
    arguments.Option("-o,--output", "FILE", output_, "Write the changelog to this file");
    arguments.Flag("--verbose", request_.is_verbose, "List each commit that could not be read");
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    if (format_ != "markdown" && format_ != "html" && format_ != "json")
      throw Error("--format takes markdown, html or json, not '{}'", format_);
    ProduceOutput(workspace, output_, OutputKind::kText, [&] {
      const Changelog changelog = RunChangelog(workspace, request_);
      if (format_ == "json") return ChangelogAsJson(changelog);
      return format_ == "html" ? ChangelogAsHtml(changelog, request_.is_verbose)
                               : ChangelogAsMarkdown(changelog, request_.is_verbose);
    });
    return ExitCode::kPassed;
  }

  ChangelogRequest request_;
  std::string format_ = "markdown", output_;
};

}  // namespace

std::unique_ptr<Command> MakeChangelogCommand() { return std::make_unique<ChangelogCommand>(); }

}  // namespace opcompat
