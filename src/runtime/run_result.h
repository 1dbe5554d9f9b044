#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/tensor.h"

namespace opcompat {

// What came of one call of a real kernel.
struct RunResult {
  enum class Kind {
    kOutputs,
    kError,     // TensorFlow or the kernel refused the call
    kNoKernel,  // the library has no CPU kernel for the op with these attrs
    kNotRun,    // we cannot carry the call or its result: a resource, a tensor past the limit
    kCrashed,   // the worker died, or its reply was garbage
    kHung,
  };

  Kind kind = Kind::kOutputs;
  // Well formed, but of whatever dtypes and shapes the kernel gave.
  std::vector<Tensor> outputs{};
  // For every kind but kOutputs. One line, which reads the same in every run.
  std::string message{};
  // For kError: TensorFlow's status code.
  int code = 0;
  // For kCrashed: the signal, or 0 if there was none.
  int signal = 0;
};

// "INVALID_ARGUMENT" for 3; empty for a number that is no status code.
std::string_view StatusCodeName(int code);

}  // namespace opcompat
