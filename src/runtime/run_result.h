#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/tensor.h"

namespace opcompat {

// The result of one call of a real TensorFlow kernel.
struct RunResult {
  enum class Kind {
    kOutputs,
    kError,     // TensorFlow or the kernel refused the call
    kNoKernel,  // the library has no kernel for the op with these attrs
    kNotRun,    // the call or its result cannot be transferred, e.g. a resource or a huge tensor
    kCrashed,   // the worker died, or its reply was malformed
    kHung,
  };

  Kind kind = Kind::kOutputs;
  // The tensors are well formed, but their dtypes and shapes have not been checked against the op.
  std::vector<Tensor> outputs{};
  // Set for every kind except kOutputs. It is one line, and is the same in every run.
  std::string message{};
  // For kError: TensorFlow's status code.
  int code = 0;
  // For kCrashed: the signal, or 0 if there was none.
  int signal = 0;
};

// Returns a name such as "INVALID_ARGUMENT" for 3, or "" if `code` is not a status code.
std::string_view StatusCodeName(int code);

}  // namespace opcompat
