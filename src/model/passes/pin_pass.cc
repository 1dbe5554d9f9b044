#include "model/passes/pin_pass.h"

#include <fmt/format.h>

#include "base/text.h"
#include "model/model_rules.h"
#include "model/passes/devices.h"

namespace opcompat {

const Rule kDeviceMissing{
    .id = "device-missing",
    .severity = Severity::kError,
    .why =
        "A node is pinned to a device that the machine lacks, so a session with default options "
        "fails with \"Cannot assign a device\". Without --device this is a warning.",
    .example = "A node has device: \"/device:GPU:0\", and the model is given --device cpu.",
    .fix = "Export the model with its devices cleared, or set allow_soft_placement in the session.",
};

namespace {

// Soft placement finds another device, but not another task. Python turns it on, and so does every
// call of a function.
class PinPass : public Pass {
 public:
  explicit PinPass(const PassContext& context) {
    for (const auto& [op, uses] : context.index.uses()) {
      for (const Use& use : uses) {
        const std::string& device = use.form->node.device();
        const Pin pin = PinOf(device);
        const bool is_remote = pin == Pin::kOtherTask;
        if (pin < Pin::kGpu || (use.site.depth != Depth::kGraph && !is_remote)) continue;
        if (use.site.is_compiled) continue;
        const auto [pinned, is_new] = pinned_.try_emplace(pin);
        if (is_new) pinned->second.fault = FaultOf(device, pin);
        pinned->second.sites[use.site].Add(use.nodes);
      }
    }
  }

  void Run(const Target& target, FaultSink& faults) override {
    for (const auto& [pin, pinned] : pinned_) {
      const Support gpu_helps = pin == Pin::kGpu ? Support::kYes : Support::kNo;
      if (const auto fault = OnDeviceOf(target, pinned.fault, gpu_helps)) {
        faults.Add(*fault, pinned.sites);
      }
    }
  }

 private:
  // The fault names one of the devices of a kind, so that a model with many towers gets one.
  struct Pinned {
    ModelFault fault{};
    NodesBySite sites{};
  };

  static ModelFault FaultOf(const std::string& device, Pin pin) {
    const bool is_remote = pin == Pin::kOtherTask;
    const std::string name = Abbreviate(device, kLongestName);
    return {.rule = &kDeviceMissing,
            .subject = "device",
            .problem = fmt::format("a node that is pinned to '{}' cannot be placed{}", name,
                                   pin == Pin::kGpu ? " without a GPU" : ""),
            .stage = Stage::kPlacement,
            .loaders = is_remote ? LoaderSet::All() : LoaderSet{Loader::kSession, Loader::kServing},
            .cause = fmt::format("nodes that are pinned to '{}'", name),
            .depends_on_ops = false,
            .is_broken_model = true};
  }

  std::map<Pin, Pinned> pinned_;
};

}  // namespace

std::unique_ptr<Pass> MakePinPass(const PassContext& context) {
  return std::make_unique<PinPass>(context);
}

}  // namespace opcompat
