#include "commands/kernels/verify.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "capture/installed.h"
#include "commands/apply_config.h"
#include "commands/kernels/verify_runtime.h"
#include "report/sections/verify_section.h"
#include "verify/emit_cases.h"
#include "verify/modes/mode_findings.h"
#include "verify/recorded.h"
#include "verify/rules.h"

namespace opcompat {
namespace {

void RefuseConflictingFlags(const Workspace& workspace, const VerifyRequest& request) {
  const std::map<std::string_view, bool> needs_runtime{
      {"--load", !workspace.options().libraries.loads.empty()},
      {"--baseline", !request.baseline.empty()},
      {"--mode", !request.modes.empty()},
      {"--device", !request.device.empty()},
      {"--plugin", !request.plugins.empty()},
      {"--allow-op", !request.allowed_ops.empty()}};
  for (const auto& [flag, is_given] : needs_runtime) {
    if (is_given && request.runtime.empty()) throw Error("{} needs --runtime", flag);
  }
  if (request.baseline.empty() && !request.baseline_loads.empty())
    throw Error("--baseline-load needs --baseline");
  if (request.baseline.empty() && !request.baseline_plugins.empty())
    throw Error("--baseline-plugin needs --baseline");
  if (!request.baseline.empty() && !request.case_files.empty())
    throw Error("--baseline is for generated cases, so it cannot go with --cases");
}

// Without --mode, the variable with which TensorFlow's users turn oneDNN on selects that mode.
std::vector<Mode> ModesOf(const VerifyRequest& request) {
  std::vector<Mode> modes;
  for (const std::string& name : request.modes) {
    if (const Mode mode = ParseMode(name); std::ranges::count(modes, mode) == 0)
      modes.push_back(mode);
  }
  if (!modes.empty()) return modes;
  const char* variable = std::getenv("TF_ENABLE_ONEDNN_OPTS");
  const std::string setting = Lowercase(variable != nullptr ? variable : "");
  const bool is_on_cpu = request.device.empty() && request.plugins.empty();
  return {is_on_cpu && (setting == "1" || setting == "true") ? Mode::kOneDnn : Mode::kPlain};
}

// A recorded case is selected by its op, and by the dtype of any of its inputs.
bool SelectsCase(const OpFilter& filter, const RecordedCase& recorded) {
  const auto is_selected = [&](const Tensor& input) { return filter.SelectsDtype(input.dtype); };
  return filter.SelectsOp(recorded.op) &&
         (filter.dtypes.empty() || std::ranges::any_of(recorded.inputs, is_selected));
}

// The ops and the cases of one command, and the results of each of its modes.
class VerifyRun {
 public:
  VerifyRun(Workspace& workspace, const VerifyRequest& request)
      : workspace_(workspace),
        request_(request),
        options_{.selection =
                     [&filter = request.filter](const OpEntry& op, const pb::AttrDef*,
                                                pb::DataType dtype) {
                       return filter.SelectsOp(op.name()) && filter.SelectsDtype(dtype);
                     },
                 .seed = request.seed,
                 .is_strict = request.runtime.empty(),
                 .is_thorough = request.is_thorough} {
    RefuseConflictingFlags(workspace, request);
    if (request.seed != 0) AddToReplay("--seed", std::to_string(request.seed));
    if (request.is_thorough) options_.replay_arguments += " --thorough";
    if (request.runtime.empty() || !workspace.options().ops.empty()) LoadOps();
  }

  std::string Emit() const {
    if (request_.is_thorough) workspace_.Warn("--thorough has no effect with --emit-cases");
    std::string text = EmitCases(registry_, options_);
    if (text.empty()) throw Error("there are no cases for the selected ops and dtypes");
    return text;
  }

  CommandResult Run() {
    request_.case_files.empty() ? LoadHistory() : LoadCases();
    const WaiverScope scope = request_.runtime.empty() ? RunReference() : RunRuntime();
    const bool has_run = std::ranges::any_of(cells_, &Cell::has_run);
    report_.sections = {MakeVerifySection(std::move(cells_), tally_)};
    CommandResult result = ApplyConfig(workspace_, std::move(report_), scope);
    if (!has_run && ExitCodeOf(result) == ExitCode::kPassed)
      result.doubt = "no kernel was run, so nothing was verified";
    return result;
  }

 private:
  void AddToReplay(std::string_view flag, const std::string& value) {
    options_.replay_arguments += fmt::format(" {} {}", flag, ShellQuote(value));
  }

  // Loads the project's ops, or the bundled ones if there is no project.
  void LoadOps() {
    const SourceList found = workspace_.FindOps();
    is_bundled_ = found.empty();
    ops_ = is_bundled_ ? SourceList{BundledFile("ops.pbtxt")} : found;
    registry_ = workspace_.sources().LoadRegistry(ops_);
    request_.filter.Validate(registry_);
    for (const std::string& source : found) AddToReplay("--ops", source);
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

  void LoadCases() {
    if (request_.seed != 0) workspace_.Warn("--seed has no effect with --cases");
    if (request_.is_thorough) workspace_.Warn("--thorough has no effect with --cases");
    if (!workspace_.options().history.empty())
      workspace_.Warn("--history has no effect with --cases");
    for (const std::string& path : request_.case_files) {
      for (RecordedCase& recorded : ReadCases(path)) {
        if (SelectsCase(request_.filter, recorded)) cases_.push_back(std::move(recorded));
      }
    }
    if (cases_.empty()) throw Error("found no case to run in {}", JoinWithAnd(request_.case_files));
    tally_.emplace();
  }

  Verification RunOn(Backend& backend, const VerifyOptions& options) {
    if (tally_) return ReplayCases(cases_, registry_, backend, options, *tally_);
    Verification verification = Verify(registry_, backend, options);
    if (verification.cells.empty()) throw Error("none of these ops allows such a dtype");
    return verification;
  }

  std::string TitleFor(const std::string& kernels) const {
    return tally_ ? fmt::format("Ran {} on {}.", Count(cases_.size(), "recorded case"), kernels)
                  : fmt::format("Verified {} with {}.", registry_.label(), kernels);
  }

  WaiverScope RunReference() {
    ReferenceBackend kernels;
    Verification verification = RunOn(kernels, options_);
    cells_ = std::move(verification.cells);
    report_ = {.title = TitleFor("the reference kernels"),
               .findings = std::move(verification.findings)};
    if (!history_ && !tally_)
      report_.notes.emplace_back("Old graphs were not tried: there is no history.");
    return {};
  }

  void ValidateFilterOnRuntime() const {
    try {
      OpFilter{.ops = request_.filter.ops}.Validate(registry_);
    } catch (const Error& error) {
      if (!workspace_.options().libraries.loads.empty()) throw;
      throw Error("{}\nFor a custom op, give its library with --load.", error.what());
    }
    request_.filter.Validate(registry_);
  }

  // Returns the findings of the mode.
  Findings RunMode(Mode mode, const std::string& modes) {
    RuntimeUnderTest runtime(workspace_, request_, mode);
    if (ops_.empty()) {
      registry_ = runtime.kernels().ops();
      ValidateFilterOnRuntime();
    }
    VerifyOptions options = options_;
    runtime.Configure(options, cases_);
    Verification verification = RunOn(runtime.kernels(), options);
    runtime.PlaceFindings(verification.findings);
    for (Cell& cell : verification.cells) cells_.emplace_back(std::move(cell)).mode = mode;
    report_.title = TitleFor(runtime.Describe() + modes);
    for (std::string& note : runtime.Notes()) {
      if (std::ranges::count(report_.notes, note) == 0) report_.notes.push_back(std::move(note));
    }
    return std::move(verification.findings);
  }

  WaiverScope RunRuntime() {
    const std::vector<Mode> modes = ModesOf(request_);
    std::vector<std::string> names(modes.size());
    std::ranges::transform(modes, names.begin(), ModeName);
    const std::string described =
        fmt::format(", in mode{} {}", modes.size() > 1 ? "s" : "", JoinWithAnd(names));
    std::vector<std::pair<Mode, Findings>> runs;
    runs.reserve(modes.size());
    for (const Mode mode : modes) runs.emplace_back(mode, RunMode(mode, described));
    report_.findings = JoinFindingsOfModes(std::move(runs));

    // Waivers apply to a real build's kernels. Only a run of all generated cases on the CPU, among
    // them the plain ones, can show that a waiver is unused.
    const bool is_whole = request_.filter.SelectsAll() && !tally_ && request_.device.empty() &&
                          request_.plugins.empty() && std::ranges::count(modes, Mode::kPlain) > 0;
    if (!is_whole) return {};
    return {.rules = {&kKernelWrong, &kKernelCrashes, &kKernelRefuses, &kKernelAcceptsInvalid,
                      &kShapeFunctionWrong}};
  }

  Workspace& workspace_;
  const VerifyRequest& request_;
  VerifyOptions options_;
  Registry registry_;
  // The spelling of the ops under test; empty if they are the runtime's own.
  SourceList ops_;
  bool is_bundled_ = false;
  std::optional<History> history_;
  std::optional<Registry> recorded_ops_;
  std::vector<RecordedCase> cases_;
  // Set only for a run of recorded cases.
  std::optional<CaseTally> tally_;
  std::vector<Cell> cells_;
  Report report_;
};

}  // namespace

CommandResult RunVerify(Workspace& workspace, VerifyRequest request) {
  request.runtime = LibraryNamedBy(request.runtime);
  request.baseline = LibraryNamedBy(request.baseline);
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
