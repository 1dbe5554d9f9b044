#include "commands/kernels/verify_runtime.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "verify/cross_dtype/cross_dtype_check.h"
#include "verify/cross_dtype/eligibility.h"

namespace opcompat {

RuntimeUnderTest::RuntimeUnderTest(const Workspace& workspace, const VerifyRequest& request,
                                   Mode mode)
    : workspace_(workspace),
      request_(request),
      mode_(mode),
      kernels_({.library = request.runtime,
                .loads = workspace.options().libraries.loads,
                .plugins = request.plugins,
                .device = request.device},
               mode) {
  OpFilter{.ops = request.allowed_ops}.Validate(kernels_.ops());
  if (request.baseline.empty()) return;
  baseline_.emplace(
      RuntimeOptions{
          .library = request.baseline,
          .loads = request.baseline_loads,
          .plugins = request.baseline_plugins.empty() ? request.plugins : request.baseline_plugins,
          .device = request.device},
      mode);
}

void RuntimeUnderTest::Configure(VerifyOptions& options, const std::vector<RecordedCase>& cases) {
  options.mode = mode_;
  options.device = kernels_.device_type();
  options.baseline = baseline_ ? &*baseline_ : nullptr;
  options.stated_inputs = workspace_.config().stated_inputs;

  std::set<std::string> ops_of_cases;
  for (const RecordedCase& recorded : cases) ops_of_cases.insert(recorded.op);
  // A pull request can edit a case file, so that alone must not make TensorFlow write a file.
  const auto is_allowed = [this, ops_of_cases](const pb::OpDef& op) {
    const auto names_it = [&](const std::string& glob) { return GlobMatches(glob, op.name()); };
    if (std::ranges::any_of(request_.allowed_ops, names_it)) return true;
    return ops_of_cases.contains(op.name()) &&
           (kernels_.user_libraries().own_ops.contains(op.name()) ||
            !cross_dtype::MayReachOutside(op));
  };
  CoverUnknownOps(kernels_, kernels_.ops(), workspace_.config().behaves_as, options, is_allowed);
  options.replay_arguments.insert(0, ReplayArguments(options));
}

std::string RuntimeUnderTest::ReplayArguments(const VerifyOptions& options) const {
  std::string arguments;
  const auto add = [&](std::string_view flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (!value.empty()) arguments += fmt::format(" {} {}", flag, ShellQuote(value));
    }
  };
  if (!options.references.empty() || !options.stated_inputs.empty())
    add("--config", {workspace_.config().label});
  add("--runtime", {request_.runtime});
  add("--load", workspace_.options().libraries.loads);
  add("--plugin", request_.plugins);
  add("--device", {request_.device});
  add("--allow-op", request_.allowed_ops);
  add("--baseline", {request_.baseline});
  add("--baseline-load", request_.baseline_loads);
  add("--baseline-plugin", request_.baseline_plugins);
  return arguments;
}

void RuntimeUnderTest::PlaceFindings(Findings& findings) const {
  const auto& path_of_op = kernels_.user_libraries().path_of_op;
  for (Finding& finding : findings) {
    const auto own = path_of_op.find(finding.op);
    if (own != path_of_op.end() && finding.location.path == request_.runtime)
      finding.location.path = own->second;
  }
}

std::string RuntimeUnderTest::Describe() const {
  return fmt::format("the {} kernels of TensorFlow {}{}", kernels_.device_type(),
                     kernels_.version(), baseline_ ? ", against " + baseline_->version() : "");
}

std::vector<std::string> RuntimeUnderTest::Notes() const {
  std::vector<std::string> notes;
  for (const std::string& device : kernels_.user_libraries().devices) {
    if (device == kernels_.device_type() || device == kDefaultDevice || device.starts_with("XLA_"))
      continue;
    notes.push_back(fmt::format(
        "Your libraries have {0} kernels too, and those were not run. --device {0} runs them.",
        device));
  }
  const Registry& ops = kernels_.ops();
  const auto note_if_absent = [&](const std::string& op, const std::string& claim) {
    if (ops.Find(op) != nullptr) return;
    notes.push_back(fmt::format("The config {}, but no loaded library has it{}", claim,
                                DidYouMean(op, ops.Names())));
  };
  for (const auto& [op, reference] : workspace_.config().behaves_as)
    note_if_absent(op, fmt::format("says that {} behaves as {}", op, reference));
  for (const auto& [op, stated] : workspace_.config().stated_inputs)
    note_if_absent(op, "states the inputs of " + op);
  for (const std::string& crash : kernels_.StrayCrashes())
    notes.push_back("A worker crashed, and no one call does that by itself: " + crash);
  return notes;
}

}  // namespace opcompat
