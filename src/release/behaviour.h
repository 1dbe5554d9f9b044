#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "proto/values.pb.h"
#include "release/fact.h"
#include "release/version.h"

namespace opcompat {

namespace pb {
class Behaviour;
}

enum class FunctionSupport {
  // A graph that has functions is refused.
  kRefused,
  // A graph may have functions, but no node may have one as its op.
  kNotCallable,
  // Nodes may call functions, and the import does not look inside them.
  kNotChecked,
  // Shape inference builds the body of each function that is called.
  kInstantiated,
};

// A feature of a node that a registered CPU kernel may still refuse when it runs.
struct KernelCheck {
  enum class Feature {
    // The string attr `attr` is `value`, such as data_format = NCHW.
    kString,
    // The type attr `attr` is the dtype whose short name is `value`.
    kDtype,
    // The list attr `attr` has an element other than 1.
    kDilated,
    // The convolution's input has more channels than its filter takes.
    kGrouped,
  };
  Feature feature = Feature::kString;
  std::string attr{}, value{};
  // Measured with oneDNN turned off, since it depends on the processor whether that is used.
  Support runs = Support::kUnknown;
};

// What probes found out about a release, beyond the ops and kernels that it lists.
struct Behaviour {
  Fact<FunctionSupport> functions{};
  Fact<std::set<pb::DataType>> dtypes{};
  // Whether it can compile a function with XLA for the CPU.
  Fact<bool> has_xla{};
  // The ops that XLA has a kernel for on the CPU, whatever the dtype. Not measured without XLA.
  Fact<std::set<std::string>> compiled_ops{};
  // The values of XlaCallModule's `version` attr that run. There are none without that op.
  Fact<std::set<int>> call_module_versions{};
  // The versions of StableHLO that XlaCallModule is guaranteed to read.
  Fact<VersionRange> stablehlo_versions{};
  // The kinds of saved object that the Python loader knows, by their field names in SavedObject:
  // "variable", "captured_tensor". There are none in a release that has no such loader.
  Fact<std::set<std::string>> saved_object_kinds{};
  // By op. A feature that is not listed was not measured. A dtype is listed only if a registered
  // kernel does not run it, here or in a neighbour.
  std::map<std::string, std::vector<KernelCheck>, std::less<>> kernel_checks{};
};

Behaviour MeasuredBehaviour(const pb::Behaviour& measured);

// The behaviour of a dated release. `later` is null if no later release was measured.
Behaviour BehaviourBetween(const Behaviour& earlier, const Behaviour* later);

}  // namespace opcompat
