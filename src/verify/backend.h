#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/call.h"

namespace opcompat {

// What came of one call.
struct Outcome {
  enum class Kind { kOutputs, kRefused, kNoKernel, kCrashed, kHung };
  Kind kind = Kind::kOutputs;
  std::vector<Tensor> outputs{};
  // For every kind but kOutputs.
  std::string message{};
};

// The kernels under test. Several threads call one backend at once.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Outcome Run(const OpCall& call) = 0;

  // False if it is known, without a run, that no kernel of `op` takes `dtype` for the type attr
  // `attr`. With an empty `attr`, that the op has no kernel at all.
  virtual bool MayHaveKernel(std::string_view /*op*/, std::string_view /*attr*/,
                             pb::DataType /*dtype*/) const {
    return true;
  }
};

// Our own kernels.
class ReferenceBackend : public Backend {
 public:
  Outcome Run(const OpCall& call) override;
};

}  // namespace opcompat
