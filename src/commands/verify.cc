#include "commands/verify.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "commands/apply_config.h"
#include "report/sections/verify_section.h"
#include "verify/cross_dtype/cross_dtype_check.h"
#include "verify/recorded.h"
#include "verify/rules.h"
#include "verify/runtime_backend.h"
#include "verify/verify.h"

namespace opcompat {
namespace {

void RefuseConflictingFlags(const Workspace& workspace, const VerifyRequest& request) {
  if (request.runtime.empty() && !workspace.options().libraries.loads.empty())
    throw Error("--load needs --runtime");
  if (request.runtime.empty() && !request.baseline.empty())
    throw Error("--baseline needs --runtime");
  if (request.baseline.empty() && !request.baseline_loads.empty())
    throw Error("--baseline-load needs --baseline");
  if (!request.baseline.empty() && !request.case_files.empty())
    throw Error("--baseline is for generated cases, so it cannot go with --cases");
}

// A recorded case is selected by its op, and by the dtype of any of its inputs.
bool SelectsCase(const OpFilter& filter, const RecordedCase& recorded) {
  const auto is_selected = [&](const Tensor& input) { return filter.SelectsDtype(input.dtype); };
  return filter.SelectsOp(recorded.op) &&
         (filter.dtypes.empty() || std::ranges::any_of(recorded.inputs, is_selected));
}

// The kernels and the ops of one run.
class VerifyRun {
 public:
  VerifyRun(Workspace& workspace, const VerifyRequest& request)
      : workspace_(workspace),
        request_(request),
        options_{.seed = request.seed,
                 .is_strict = request.runtime.empty(),
                 .is_thorough = request.is_thorough} {
    RefuseConflictingFlags(workspace, request);
    options_.progress = workspace.options().on_progress;
    if (!request.runtime.empty()) StartRuntimes();
    if (request.seed != 0) AddToReplay("--seed", std::to_string(request.seed));
    if (request.is_thorough) options_.replay_arguments += " --thorough";
    LoadOps();
    request.filter.Validate(registry_);
    options_.selection = [&filter = request.filter](const OpEntry& op, const pb::AttrDef*,
                                                    pb::DataType dtype) {
      return filter.SelectsOp(op.name()) && filter.SelectsDtype(dtype);
    };
  }

  std::string Emit() const {
    if (request_.is_thorough) workspace_.Warn("--thorough has no effect with --emit-cases");
    std::string text = EmitCases(registry_, options_);
    if (text.empty()) throw Error("there are no cases for the selected ops and dtypes");
    return text;
  }

  CommandResult Run() {
    Report report = request_.case_files.empty() ? RunGenerated() : RunRecorded();
    if (!runtime_) return ApplyConfig(workspace_, std::move(report));
    for (const std::string& crash : runtime_->StrayCrashes())
      report.notes.push_back("A worker crashed, and no one call does that by itself: " + crash);
    // Waivers apply to a real build's kernels. Only a run of all generated cases can show that a
    // waiver is unused.
    WaiverScope scope;
    if (request_.filter.SelectsAll() && request_.case_files.empty())
      scope.rules = {&kKernelWrong, &kKernelCrashes, &kKernelRefuses, &kKernelAcceptsInvalid};
    return ApplyConfig(workspace_, std::move(report), scope);
  }

 private:
  void AddToReplay(std::string_view flag, const std::string& value) {
    options_.replay_arguments += fmt::format(" {} {}", flag, ShellQuote(value));
  }

  void StartRuntimes() {
    const std::vector<std::string>& loads = workspace_.options().libraries.loads;
    runtime_.emplace(RuntimeOptions{.library = request_.runtime, .loads = loads});
    runtime_ops_ = {request_.runtime, PublicOpsOf(runtime_->ListOps(), request_.runtime)};
    CoverUnknownOps(*runtime_, runtime_ops_, workspace_.config().behaves_as, options_);
    if (!options_.references.empty()) AddToReplay("--config", workspace_.config().label);
    AddToReplay("--runtime", request_.runtime);
    for (const std::string& load : loads) AddToReplay("--load", load);
    if (request_.baseline.empty()) return;
    options_.baseline = &baseline_.emplace(
        RuntimeOptions{.library = request_.baseline, .loads = request_.baseline_loads});
    AddToReplay("--baseline", request_.baseline);
    for (const std::string& load : request_.baseline_loads) AddToReplay("--baseline-load", load);
  }

  // Without --ops, loads the runtime's own ops if there is a runtime. Otherwise loads the project's
  // ops, or the bundled ones if there is no project.
  void LoadOps() {
    if (runtime_ && workspace_.options().ops.empty()) {
      registry_ = runtime_ops_;
      return;
    }
    const std::optional<std::string> found = workspace_.FindOps();
    ops_ = found.value_or(BundledFile("ops.pbtxt"));
    is_bundled_ = !found;
    registry_ = workspace_.sources().LoadRegistry(ops_);
    if (found) AddToReplay("--ops", ops_);
  }

  void LoadHistory() {
    if (ops_.empty()) {
      if (!workspace_.options().history.empty())
        workspace_.Warn("--history has no effect with --runtime, unless --ops is given too");
      return;
    }
    const std::optional<std::string> path = workspace_.FindHistoryOf(ops_);
    if (!path) return;
    options_.history = &history_.emplace(workspace_.sources().LoadHistory(*path));
    options_.before = &recorded_ops_.emplace(history_->Latest());
    if (!is_bundled_) AddToReplay("--history", *path);
  }

  Backend& Kernels() { return runtime_ ? static_cast<Backend&>(*runtime_) : reference_; }

  std::string DescribeKernels() const {
    if (!runtime_) return "the reference kernels";
    const std::string baseline = baseline_ ? ", against " + baseline_->version() : "";
    return fmt::format("the CPU kernels of TensorFlow {}{}", runtime_->version(), baseline);
  }

  Report RunGenerated() {
    LoadHistory();
    Verification verification = Verify(registry_, Kernels(), options_);
    if (verification.cells.empty()) throw Error("none of these ops allows such a dtype");
    Report report{
        .title = fmt::format("Verified {} with {}.", registry_.label(), DescribeKernels()),
        .findings = std::move(verification.findings),
        .sections = {MakeVerifySection(std::move(verification.cells), std::nullopt)}};
    for (const auto& [op, reference] : workspace_.config().behaves_as) {
      if (!runtime_ || runtime_ops_.Find(op) != nullptr) continue;
      report.notes.push_back(
          fmt::format("The config says that {} behaves as {}, but no loaded library has it{}", op,
                      reference, DidYouMean(op, runtime_ops_.Names())));
    }
    if (!history_ && !runtime_)
      report.notes.emplace_back("Old graphs were not tried: there is no history.");
    return report;
  }

  Report RunRecorded() {
    if (request_.seed != 0) workspace_.Warn("--seed has no effect with --cases");
    if (request_.is_thorough) workspace_.Warn("--thorough has no effect with --cases");
    if (!workspace_.options().history.empty())
      workspace_.Warn("--history has no effect with --cases");
    std::vector<RecordedCase> cases;
    for (const std::string& path : request_.case_files) {
      for (RecordedCase& recorded : ReadCases(path)) {
        if (SelectsCase(request_.filter, recorded)) cases.push_back(std::move(recorded));
      }
    }
    if (cases.empty()) throw Error("found no case to run in {}", JoinWithAnd(request_.case_files));
    Replay replay = ReplayCases(cases, registry_, Kernels(), options_);
    return {.title = fmt::format("Ran {} on {}.", Count(cases.size(), "recorded case"),
                                 DescribeKernels()),
            .findings = std::move(replay.verification.findings),
            .sections = {MakeVerifySection(std::move(replay.verification.cells), replay.tally)}};
  }

  Workspace& workspace_;
  const VerifyRequest& request_;
  VerifyOptions options_;
  ReferenceBackend reference_;
  std::optional<RuntimeBackend> runtime_, baseline_;
  Registry runtime_ops_, registry_;
  // The spelling of the ops under test; empty if they are the runtime's own.
  std::string ops_;
  bool is_bundled_ = false;
  std::optional<History> history_;
  std::optional<Registry> recorded_ops_;
};

}  // namespace

CommandResult RunVerify(Workspace& workspace, const VerifyRequest& request) {
  return VerifyRun(workspace, request).Run();
}

std::string RunEmitCases(Workspace& workspace, const VerifyRequest& request) {
  if (!request.case_files.empty() || !request.runtime.empty())
    throw Error("--emit-cases runs nothing, so it cannot go with --cases or --runtime");
  if (!workspace.options().history.empty())
    workspace.Warn("--history has no effect with --emit-cases");
  return VerifyRun(workspace, request).Emit();
}

}  // namespace opcompat
