#pragma once

#include <optional>
#include <string_view>

#include "model/fault.h"
#include "model/index/sites.h"
#include "model/target.h"

// What the passes about devices have in common.
namespace opcompat {

// The device that a node asks for.
enum class Pin {
  kNone,
  kCpu,
  kGpu,
  // One that a plain process never has, such as a TPU or a second CPU device.
  kOtherDevice,
  // A device of another process, such as a parameter server.
  kOtherTask,
};

// Takes a device name such as "/gpu:0" or "/job:ps/task:1/device:CPU:0".
Pin PinOf(std::string_view device);

// Takes a fault that a node has on a machine with only a CPU, and returns what it is on the
// target's device. `gpu_helps` tells whether a GPU avoids it. With no device named, the fault is
// only a risk, and says what the model needs.
std::optional<ModelFault> OnDeviceOf(const Target& target, ModelFault fault, Support gpu_helps);

// Returns true for an unused node that a session removes before it looks for kernels. Python looks
// for them first.
inline bool IsDroppedBySessions(const pb::OpDef& op, const Site& site) {
  return site.is_pruned && !op.is_stateful();
}

inline ModelFault OnlyInPython(ModelFault fault) {
  fault.loaders = {Loader::kPython};
  return fault;
}

// Returns true for a release from before jit_compile, which runs such a function like any other.
bool IgnoresDemandToCompile(const Release& release);

// Returns true for a fault that a model has only because a function must be compiled.
bool IsAboutXla(const ModelFault& fault);

// Returns true if XLA compiles the node, which then needs no plain kernel.
bool IsCompiledBy(const Target& target, const Site& site);

}  // namespace opcompat
