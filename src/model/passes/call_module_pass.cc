#include "model/passes/call_module_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "graph/node_def.h"
#include "model/model_rules.h"
#include "model/passes/devices.h"

namespace opcompat {

const Rule kCallModuleVersion{
    .id = "call-module-version",
    .severity = Severity::kError,
    .why =
        "An XlaCallModule node, which JAX and Keras exports use, has a version that the release "
        "does not take, or its payload is in a newer StableHLO than the release promises to read.",
    .example = "A node has version 10, and 2.19 takes 9 at most.",
    .fix = "Upgrade the runtime, or export with an older JAX or an older serialization version.",
};

const Rule kCallModulePlatform{
    .id = "call-module-platform",
    .severity = Severity::kError,
    .why =
        "An XlaCallModule node runs only on the platforms that it was exported for. Without "
        "--device this is a warning.",
    .example = "A model was exported on a GPU, so its platforms are [\"CUDA\"].",
    .fix =
        "Export it for every platform that must run it (jax2tf's native_serialization_platforms).",
};

namespace {

constexpr const char* kCallModule = "XlaCallModule";

// MLIR bytecode starts with a magic number, its own version in a byte, and the name of its writer.
std::optional<VersionNumber> StableHloVersionOf(std::string_view payload) {
  constexpr std::string_view kMagic = "ML\xefR";
  constexpr std::string_view kWriter = "StableHLO_v";
  if (!payload.starts_with(kMagic) || payload.size() == kMagic.size()) return std::nullopt;
  payload.remove_prefix(kMagic.size() + 1);
  if (!payload.starts_with(kWriter)) return std::nullopt;
  return ParseVersion(payload.substr(kWriter.size(), payload.find('\0') - kWriter.size()));
}

// `what` is such as "version 10". Returns nullopt if the release takes it.
std::optional<ModelFault> VersionFault(Support support, const char* attr, const std::string& what,
                                       std::string_view problem) {
  if (support == Support::kYes) return std::nullopt;
  const bool is_known = support == Support::kNo;
  return ModelFault{.rule = is_known ? &kCallModuleVersion : &kOpUnchecked,
                    .op = kCallModule,
                    .subject = attr,
                    .problem = fmt::format("{} {}", what, is_known ? problem : "is unchecked"),
                    .stage = is_known ? Stage::kRun : Stage::kUnchecked,
                    .cause = fmt::format("{}'s {}", kCallModule, what),
                    .workaround = "export the model with an older JAX"};
}

class CallModulePass : public Pass {
 public:
  explicit CallModulePass(const PassContext& context) {
    for (const Use& use : context.index.UsesOf(kCallModule)) {
      if (!use.is_binding && use.site.Runs()) AddModule(use);
    }
  }

  void Run(const Target& target, FaultSink& faults) override {
    if (target.FindOp(kCallModule) != nullptr) AddModuleFaults(target, faults);
  }

 private:
  void AddModule(const Use& use) {
    const auto add = [&](NodesBySite& sites) { sites[use.site].Add(use.nodes); };
    const int version = static_cast<int>(
        std::clamp<std::int64_t>(AttrOrEmpty(use.form->node, "version").i(), -1, INT32_MAX));
    if (AttrOrEmpty(use.form->node, "version").has_i()) add(versions_[version]);
    if (const auto payload = StableHloVersionOf(AttrOrEmpty(use.form->node, "module").s())) {
      add(payloads_[*payload]);
    }
    const auto& platforms = AttrOrEmpty(use.form->node, "platforms").list().s();
    const auto& disabled_checks = AttrOrEmpty(use.form->node, "disabled_checks").list().s();
    constexpr int kFirstToNeedPlatforms = 6;
    if (platforms.empty() ? version >= kFirstToNeedPlatforms
                          : std::ranges::count(disabled_checks, "platform") == 0) {
      add(platforms_[{platforms.begin(), platforms.end()}]);
    }
  }

  void AddModuleFaults(const Target& target, FaultSink& faults) const {
    static const Behaviour kUnmeasured;
    const Behaviour& behaviour = target.release ? target.release->behaviour : kUnmeasured;
    const auto add = [&](const std::optional<ModelFault>& fault, const NodesBySite& sites) {
      if (fault) faults.Add(*fault, sites);
    };
    for (const auto& [version, sites] : versions_) {
      add(VersionFault(behaviour.call_module_versions.Contains(version), "version",
                       fmt::format("version {}", version), "is not supported"),
          sites);
    }
    for (const auto& [version, sites] : payloads_) {
      add(VersionFault(behaviour.stablehlo_versions.Contains(version), "module",
                       "StableHLO " + VersionText(version), "is not among the supported versions"),
          sites);
    }
    for (const auto& [platforms, sites] : platforms_) add(PlatformFault(platforms, target), sites);
  }

  static std::optional<ModelFault> PlatformFault(const std::vector<std::string>& platforms,
                                                 const Target& target) {
    const auto has = [&](const char* name) { return std::ranges::count(platforms, name) > 0; };
    const bool takes_gpu = has("CUDA") || has("ROCM");
    const std::string named = platforms.empty() ? "no platform" : JoinWithAnd(platforms) + " only";
    ModelFault fault{.rule = &kCallModulePlatform,
                     .op = kCallModule,
                     .subject = "platforms",
                     .problem = fmt::format("was exported for {}, and fails elsewhere", named),
                     .stage = Stage::kRun,
                     .cause = fmt::format("an {} for {}", kCallModule, named),
                     .is_broken_model = true};
    if (platforms.empty()) return fault;
    // On a machine with a GPU, TensorFlow compiles for the GPU.
    if (has("CPU")) {
      return target.device == Device::kGpu && !takes_gpu ? std::optional(fault) : std::nullopt;
    }
    return OnDeviceOf(target, std::move(fault), takes_gpu ? Support::kYes : Support::kNo);
  }

  // The XlaCallModule nodes that run, by what they need.
  std::map<int, NodesBySite> versions_;
  std::map<VersionNumber, NodesBySite> payloads_;
  std::map<std::vector<std::string>, NodesBySite> platforms_;
};

}  // namespace

std::unique_ptr<Pass> MakeCallModulePass(const PassContext& context) {
  return std::make_unique<CallModulePass>(context);
}

}  // namespace opcompat
