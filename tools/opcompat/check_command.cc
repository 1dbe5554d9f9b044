#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "command.h"
#include "compat/compare_registries.h"
#include "history/update_plan.h"
#include "project_arguments.h"
#include "report_options.h"
#include "source_arguments.h"

namespace opcompat {
namespace {

class CheckCommand : public Command {
 public:
  Description Describe() const override {
    return {"check", "Check today's ops against their history", "opcompat check"};
  }

  void Declare(Arguments& arguments) override {
    project_.Declare(arguments);
    sources_.Declare(arguments);
    report_.Declare(arguments);
  }

  ExitCode Run() override {
    Sources sources = sources_.Open();
    const std::string ops = project_.Ops();
    const Registry registry = sources.LoadRegistry(ops);
    const auto path = project_.FindHistoryOf(ops);
    if (!path) throw Error("found no history for {}", ops);
    const History history = sources.LoadHistory(*path);
    return report_.Publish(
        {.title = fmt::format("Checked {} against {}.", registry.label(), history.label()),
         .findings = CheckAgainstHistory(history, registry)});
  }

 private:
  ProjectArguments project_;
  SourceArguments sources_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeCheckCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace opcompat
