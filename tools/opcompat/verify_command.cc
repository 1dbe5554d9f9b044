#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "command.h"
#include "output.h"
#include "project_arguments.h"
#include "report_options.h"
#include "source_arguments.h"
#include "verify/cross_dtype/cross_dtype_check.h"
#include "verify/recorded.h"
#include "verify/rules.h"
#include "verify/runtime_backend.h"
#include "verify_filter.h"
#include "verify_report.h"

namespace opcompat {
namespace {

class VerifyCommand : public Command {
 public:
  Description Describe() const override {
    return {"verify", "Run each op in each dtype that it allows, and judge the results",
            "opcompat verify --op Sqrt\n"
            "opcompat verify --runtime libtensorflow_cc.so.2 --load my_ops.so\n"
            "opcompat verify --cases recorded.jsonl"};
  }

  void Declare(Arguments& arguments) override {
    project_.Declare(arguments);
    filter_.Declare(arguments);
    arguments.Option("--seed", "N", seed_, "Draw other inputs (default: 0)");
    arguments.Option("--runtime", "LIB", library_,
                     "Run this TensorFlow library's kernels, not ours");
    arguments.Option("--baseline", "LIB", baseline_library_,
                     "Excuse the faults that this one has too");
    arguments.Repeated("--baseline-load", "LIB", baseline_loads_,
                       "Load these custom ops into the baseline");
    arguments.List("--cases", "FILE", case_files_, "Run these recorded cases instead");
    arguments.Option("--emit-cases", "FILE", emitted_, "Write the cases to this file; run nothing");
    sources_.Declare(arguments);
    report_.Declare(arguments);
  }

  ExitCode Run() override {
    CheckArguments();
    Sources sources = sources_.Open();
    VerifyOptions options{.seed = static_cast<std::uint32_t>(seed_), .is_strict = library_.empty()};
    StartRuntimes(options);
    if (seed_ != 0) options.replay_arguments += fmt::format(" --seed {}", seed_);
    const Registry registry = LoadOps(sources, options);
    options.selection = filter_.SelectionIn(registry);
    if (!emitted_.empty()) return Emit(registry, options);

    Report report =
        case_files_.empty() ? RunGenerated(registry, options) : RunRecorded(registry, options);
    for (const std::string& crash :
         runtime_ ? runtime_->StrayCrashes() : std::vector<std::string>()) {
      report.notes.push_back("A worker crashed, and no one call does that by itself: " + crash);
    }
    return report_.Publish(std::move(report), ScopeOfWaivers());
  }

 private:
  void CheckArguments() const {
    if (seed_ < 0 || seed_ > std::numeric_limits<std::uint32_t>::max()) {
      throw Error("--seed takes a number from 0 to {}", std::numeric_limits<std::uint32_t>::max());
    }
    if (!emitted_.empty() && (!case_files_.empty() || !library_.empty())) {
      throw Error("--emit-cases runs nothing, so it cannot go with --cases or --runtime");
    }
    if (library_.empty() && !sources_.loads().empty()) throw Error("--load needs --runtime");
    if (library_.empty() && !baseline_library_.empty()) throw Error("--baseline needs --runtime");
    if (baseline_library_.empty() && !baseline_loads_.empty()) {
      throw Error("--baseline-load needs --baseline");
    }
    if (!baseline_library_.empty() && !case_files_.empty()) {
      throw Error("--baseline is for generated cases, so it cannot go with --cases");
    }
  }

  // Waivers are about a real build's kernels, so a run of the reference kernels says nothing.
  WaiverScope ScopeOfWaivers() const {
    if (!runtime_ || !filter_.SelectsAll() || !case_files_.empty()) return {};
    return {.rules = {&kKernelWrong, &kKernelCrashes, &kKernelRefuses, &kKernelAcceptsInvalid}};
  }

  void StartRuntimes(VerifyOptions& options) {
    if (library_.empty()) return;
    runtime_.emplace(RuntimeOptions{.library = library_, .loads = sources_.loads()});
    hosted_ = {library_, PublicOpsOf(runtime_->ListOps(), library_)};
    CoverUnknownOps(*runtime_, hosted_, sources_.config().behaves_as, options);
    if (!options.references.empty())
      options.replay_arguments += " --config " + ShellQuote(sources_.config().label);
    options.replay_arguments += " --runtime " + ShellQuote(library_);
    for (const std::string& load : sources_.loads()) {
      options.replay_arguments += " --load " + ShellQuote(load);
    }
    if (baseline_library_.empty()) return;
    options.baseline =
        &baseline_.emplace(RuntimeOptions{.library = baseline_library_, .loads = baseline_loads_});
    options.replay_arguments += " --baseline " + ShellQuote(baseline_library_);
    for (const std::string& load : baseline_loads_) {
      options.replay_arguments += " --baseline-load " + ShellQuote(load);
    }
  }

  // A runtime's own, else the project's, else the bundled ones; with their history, if any.
  Registry LoadOps(Sources& sources, VerifyOptions& options) {
    if (runtime_ && !project_.AreOpsGiven()) return hosted_;
    const std::optional<std::string> found = project_.FindOps();
    const std::string ops = found.value_or(BundledFile("ops.pbtxt"));
    Registry registry = sources.LoadRegistry(ops);
    if (found) options.replay_arguments += " --ops " + ShellQuote(ops);
    if (!case_files_.empty() || !emitted_.empty()) return registry;
    if (const std::optional<std::string> history = project_.FindHistoryOf(ops)) {
      options.history = &history_.emplace(sources.LoadHistory(*history));
      options.before = &recorded_ops_.emplace(history_->Latest());
      if (found) options.replay_arguments += " --history " + ShellQuote(*history);
    }
    return registry;
  }

  Backend& Kernels() { return runtime_ ? static_cast<Backend&>(*runtime_) : reference_; }

  std::string DescribeKernels() const {
    if (!runtime_) return "the reference kernels";
    const std::string baseline = baseline_ ? ", against " + baseline_->version() : "";
    return fmt::format("the CPU kernels of TensorFlow {}{}", runtime_->version(), baseline);
  }

  ExitCode Emit(const Registry& registry, const VerifyOptions& options) const {
    const std::string text = EmitCases(registry, options);
    if (text.empty()) throw Error("there are no cases for the selected ops and dtypes");
    WriteOutput(emitted_, text);
    return ExitCode::kPassed;
  }

  Report RunGenerated(const Registry& registry, const VerifyOptions& options) {
    Verification verification = VerifyWithProgress(registry, Kernels(), options);
    if (verification.cells.empty()) throw Error("none of these ops allows such a dtype");
    Report report{.title =
                      fmt::format("Verified {} with {}.", registry.label(), DescribeKernels())};
    AddVerification(report, std::move(verification));
    for (const auto& [op, reference] : sources_.config().behaves_as) {
      if (!runtime_ || hosted_.Find(op) != nullptr) continue;
      report.notes.push_back(
          fmt::format("The config says that {} behaves as {}, but no loaded library has it{}", op,
                      reference, DidYouMean(op, hosted_.Names())));
    }
    if (!history_ && !runtime_) {
      report.notes.emplace_back("Old graphs were not tried: there is no history.");
    }
    return report;
  }

  Report RunRecorded(const Registry& registry, const VerifyOptions& options) {
    std::vector<RecordedCase> cases;
    for (const std::string& path : case_files_) {
      for (RecordedCase& recorded : ReadCases(path)) {
        if (filter_.Selects(recorded)) cases.push_back(std::move(recorded));
      }
    }
    if (cases.empty()) throw Error("found no case to run in {}", JoinWithAnd(case_files_));
    Replay replay = ReplayCases(cases, registry, Kernels(), options);
    Report report{.title = fmt::format("Ran {} on {}.", Count(cases.size(), "recorded case"),
                                       DescribeKernels())};
    AddVerification(report, std::move(replay.verification), replay.tally);
    return report;
  }

  ProjectArguments project_;
  VerifyFilter filter_;
  std::vector<std::string> case_files_;
  long seed_ = 0;
  std::string emitted_, library_, baseline_library_;
  std::vector<std::string> baseline_loads_;
  SourceArguments sources_;
  ReportOptions report_;

  ReferenceBackend reference_;
  std::optional<RuntimeBackend> runtime_, baseline_;
  // The runtime's own ops.
  Registry hosted_;
  std::optional<History> history_;
  std::optional<Registry> recorded_ops_;
};

}  // namespace

std::unique_ptr<Command> MakeVerifyCommand() { return std::make_unique<VerifyCommand>(); }

}  // namespace opcompat
