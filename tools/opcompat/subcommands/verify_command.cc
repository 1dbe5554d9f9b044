#include <limits>
#include <memory>

#include "base/error.h"
#include "commands/kernels/verify.h"
#include "output.h"
#include "report_options.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class VerifyCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"verify", "Run each op in each dtype that it allows, and judge the results",
            "opcompat verify --op Sqrt\n"
            "opcompat verify --runtime installed --load my_ops.so\n"
            "opcompat verify --runtime libtensorflow_cc.so.2 --mode plain --mode xla --op Mean\n"
            "opcompat verify --cases recorded.jsonl"};
  }

  void Declare(Arguments& arguments) override {
    DeclareProject(arguments);
    arguments.Repeated("--op", "NAME", request_.filter.ops,
                       "Only this op; * and ? match as in a shell");
    arguments.Repeated("--dtype", "NAME", request_.filter.dtypes,
                       "Only this dtype, such as bfloat16");
    arguments.Option("--seed", "N", seed_, "Draw other inputs (default: 0)");
    arguments.Flag("--thorough", request_.is_thorough,
                   "Add slow checks, such as sums of 2^24 floats");
    arguments.Option("--runtime", "LIB", request_.runtime,
                     "Run this TensorFlow library's kernels, or those of 'installed', not ours");
    arguments.Repeated("--mode", "MODE", request_.modes,
                       "Run them plain (default), or with onednn, xla or graph");
    arguments.Option("--device", "NAME", request_.device, "Run them on this device, such as GPU");
    arguments.Repeated("--plugin", "LIB", request_.plugins,
                       "Load this device plug-in, and use its device");
    arguments.Repeated("--allow-op", "GLOB", request_.allowed_ops,
                       "Run these ops despite strings, resources or state");
    arguments.Option("--baseline", "LIB", request_.baseline,
                     "Do not fail on faults that this library has too");
    arguments.Repeated("--baseline-load", "LIB", request_.baseline_loads,
                       "Load these custom ops into the baseline");
    arguments.Repeated("--baseline-plugin", "LIB", request_.baseline_plugins,
                       "Give the baseline this plug-in instead");
    arguments.List("--cases", "FILE", request_.case_files, "Run these recorded cases instead");
    arguments.Option("--emit-cases", "FILE", emitted_, "Write the cases to this file; run nothing");
    DeclareSources(arguments);
    report_.Declare(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    constexpr auto kLargestSeed = std::numeric_limits<std::uint32_t>::max();
    if (seed_ < 0 || seed_ > kLargestSeed)
      throw Error("--seed takes a number from 0 to {}", kLargestSeed);
    request_.seed = static_cast<std::uint32_t>(seed_);
    if (emitted_.empty())
      return report_.Publish(workspace, [&] { return RunVerify(workspace, request_); });
    ProduceOutput(workspace, emitted_, OutputKind::kText,
                  [&] { return RunEmitCases(workspace, request_); });
    report_.WarnThatAllAreUnused(workspace, "--emit-cases");
    return ExitCode::kPassed;
  }

  VerifyRequest request_;
  long seed_ = 0;
  std::string emitted_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeVerifyCommand() { return std::make_unique<VerifyCommand>(); }

}  // namespace opcompat
