#include <fmt/format.h>

#include <memory>

#include "base/text.h"
#include "command.h"
#include "compat/compare_registries.h"
#include "compat/unknown_field_rules.h"
#include "report_options.h"
#include "source_arguments.h"

namespace opcompat {
namespace {

class DiffCommand : public Command {
 public:
  Description Describe() const override {
    return {"diff", "Classify every change between two registries",
            "opcompat diff old.pbtxt new.pbtxt\n"
            "opcompat diff tf:2.15 tf:2.19\n"
            "opcompat diff v1.0:ops.pbtxt ops.pbtxt --format json"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("OLD", "SOURCE", old_, "The ops that saved graphs were written with");
    arguments.Option("NEW", "SOURCE", new_, "The ops that must load them");
    arguments.Require("OLD");
    arguments.Require("NEW");
    sources_.Declare(arguments);
    report_.Declare(arguments);
  }

  ExitCode Run() override {
    ReadingFindings reading;
    Sources sources = sources_.Open(reading);
    const Registry before = sources.LoadRegistry(old_);
    reading.MarkAsOld();
    const Registry after = sources.LoadRegistry(new_);
    Report report{.title = fmt::format("Compared {} ({}) with {} ({}).", before.label(),
                                       Count(before.ops().size(), "op"), after.label(),
                                       Count(after.ops().size(), "op")),
                  .findings = DiffRegistries(before, after)};
    Append(report.findings, reading.all());
    // Having such a field is no change, so here it is not a finding.
    for (const Finding& unknown : FindUnknownFieldsIn(after)) {
      report.notes.push_back(fmt::format("{}: warning: {}: {}.", ToString(unknown.location),
                                         unknown.op, unknown.message));
    }
    return report_.Publish(std::move(report));
  }

 private:
  std::string old_, new_;
  SourceArguments sources_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeDiffCommand() { return std::make_unique<DiffCommand>(); }

}  // namespace opcompat
