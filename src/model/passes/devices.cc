#include "model/passes/devices.h"

#include <string>

#include "base/text.h"
#include "model/model_rules.h"

namespace opcompat {

const Rule kKernelUnchecked{
    .id = "kernel-unchecked",
    .severity = Severity::kInfo,
    .why =
        "It is not known whether the release can run the node on the device. Its kernels for that "
        "device were not measured, and the builds that stand in for it do not settle the question.",
    .example = "A dated release lies between one that lacks a kernel and one that has it.",
    .fix = "Record your own build with 'opcompat capture', and give the file to --against.",
};

Pin PinOf(std::string_view device) {
  Pin pin = Pin::kNone;
  const std::string name = Lowercase(device);
  for (std::string_view part : Split(name, '/')) {
    if (part.starts_with("device:")) part.remove_prefix(part.find(':') + 1);
    const std::string_view kind = part.substr(0, part.find(':'));
    const std::string_view value = part.substr(kind.size());
    const bool is_first = value.empty() || value == ":0" || value == ":*";
    if (kind == "job" || kind == "task" || kind == "replica") {
      if (!is_first && part != "job:localhost") return Pin::kOtherTask;
    } else if (kind == "gpu") {
      pin = Pin::kGpu;
    } else if (!kind.empty() && kind != "*") {
      pin = kind == "cpu" && is_first ? Pin::kCpu : Pin::kOtherDevice;
    }
  }
  return pin;
}

std::optional<ModelFault> OnDeviceOf(const Target& target, ModelFault fault, Support gpu_helps) {
  if (!target.device) {
    fault.fails_placement = fault.stage == Stage::kPlacement;
    fault.stage = Stage::kRisk;
    fault.need = gpu_helps == Support::kYes ? Need::kGpu : Need::kOtherDevice;
  } else if (target.device == Device::kGpu && gpu_helps == Support::kYes) {
    return std::nullopt;
  } else if (target.device == Device::kGpu && gpu_helps == Support::kUnknown) {
    fault.rule = &kKernelUnchecked;
    fault.problem += ", and may have none for the GPU,";
    fault.stage = Stage::kUnchecked;
  }
  return fault;
}

bool IgnoresDemandToCompile(const Release& release) { return release.number < VersionNumber{2, 1}; }

bool IsAboutXla(const ModelFault& fault) {
  return fault.rule == &kXlaMissing || fault.rule == &kXlaUnsupported ||
         (fault.rule == &kKernelUnchecked && fault.subject == "XLA");
}

bool IsCompiledBy(const Target& target, const Site& site) {
  if (!site.is_compiled || target.release == nullptr) return site.is_compiled;
  return !IgnoresDemandToCompile(*target.release) &&
         target.release->behaviour.has_xla.Is(true) != Support::kNo;
}

}  // namespace opcompat
