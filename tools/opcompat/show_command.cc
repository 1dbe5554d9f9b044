#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "command.h"
#include "history/timeline.h"
#include "infer_arguments.h"
#include "output.h"
#include "project_arguments.h"
#include "report/json_format.h"
#include "report/timeline/formats.h"
#include "source_arguments.h"

namespace opcompat {
namespace {

class ShowCommand : public Command {
 public:
  Description Describe() const override {
    return {"show", "Show an op's signature, its timeline and its successors",
            "opcompat show QuantizeAndDequantize\n"
            "opcompat show Conv2D --ops tf:2.15\n"
            "opcompat show MatMul --infer '[?,3]' '[3,5]'\n"
            "opcompat show MyOp --history v1.0:ops_history.v1.pbtxt"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("OP", "", name_, "The op's name");
    arguments.Require("OP");
    arguments.Option("--ops", "SOURCE", ops_,
                     "Today's ops (default: the project's, else the bundled releases)");
    arguments.Option("--history", "SOURCE", history_, "Their history (default: found beside them)");
    infer_.Declare(arguments);
    project_.DeclareConfigOnly(arguments);
    sources_.Declare(arguments);
    arguments.Option("--format", "FORMAT", format_, "text (the default) or json");
    arguments.Option("-o,--output", "FILE", output_, "Write to this file");
  }

  ExitCode Run() override {
    if (format_ != "text" && format_ != "json") {
      throw Error("--format takes text or json, not '{}'", format_);
    }
    Sources sources = sources_.Open();
    const Timeline timeline = Trace(sources);
    if (infer_.IsAsked()) return infer_.Answer(*timeline.op.def, format_ == "json", output_);
    WriteOutput(output_, format_ == "json" ? DumpJson(TimelineAsJson(timeline))
                                           : TimelineAsText(timeline, PaletteFor(output_)));
    return ExitCode::kPassed;
  }

 private:
  Timeline Trace(Sources& sources) const {
    if (!history_.empty()) {
      const History history = sources.LoadHistory(history_);
      return TimelineInHistory(name_, history,
                               ops_.empty() ? history.Latest() : sources.LoadRegistry(ops_));
    }
    const std::optional<std::string> ops = ops_.empty() ? project_.FindOps() : ops_;
    if (!ops || IsReleaseSpelling(*ops)) return TraceInReleases(sources.releases(), ops);
    const Registry today = sources.LoadRegistry(*ops);
    const std::optional<std::string> path = project_.FindHistoryOf(*ops);
    return TimelineInHistory(name_, path ? sources.LoadHistory(*path) : History(), today);
  }

  // The signature is that of the release `spelling`, or else of the newest.
  Timeline TraceInReleases(BundledReleases& bundle,
                           const std::optional<std::string>& spelling) const {
    const Release& chosen = spelling ? bundle.Find(*spelling) : bundle.all().back();
    std::vector<Registry> releases;
    for (const Release& release : bundle.all()) releases.push_back(bundle.OpsOf(release));
    return TimelineInReleases(name_, releases, &chosen - bundle.all().data());
  }

  std::string name_, ops_, history_, output_;
  std::string format_ = "text";
  InferArguments infer_;
  ProjectArguments project_;
  SourceArguments sources_;
};

}  // namespace

std::unique_ptr<Command> MakeShowCommand() { return std::make_unique<ShowCommand>(); }

}  // namespace opcompat
