#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/call.h"
#include "kernels/judge/definitions.h"

// What each op must compute, by exact integers, long doubles and plain loops. It shares no
// arithmetic with the kernels, so that a fault of Eigen's cannot hide by being made twice.
namespace opcompat::judge {

struct Expectation {
  enum class Kind {
    kOutputs,
    kInvalid,      // the call must fail
    kUnspecified,  // not even the shapes of its outputs are specified
  };
  Kind kind = Kind::kOutputs;
  // An elementwise op has them for kInvalid too, which shows the elements at fault.
  std::vector<Array> outputs{};
  // For kInvalid.
  std::string reason{};
  // If set, the outputs must also obey this.
  Law law{};
};

bool Knows(std::string_view op);

// Judges `call` as a call of `op`, which it must know, whatever the name in its OpDef.
Expectation Judge(std::string_view op, const OpCall& call);

// Says how `outputs` break the law, if they do.
std::optional<LawBroken> FindBrokenLaw(const Law& law, const OpCall& call,
                                       const std::vector<Tensor>& outputs);

}  // namespace opcompat::judge
