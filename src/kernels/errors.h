#pragma once

#include "base/error.h"
#include "registry/op_node.h"

// Besides InvalidInput, these are the reasons why a kernel or a shape function returns no result.
namespace opcompat {

// The op means nothing in a dtype of the call, as Sqrt does on strings.
class UndefinedDtype : public Error {
 public:
  using Error::Error;
};

// The call may be right, but we cannot run it: a fork's own dtype, a resource, arithmetic on a
// quantized dtype, an attr value or a signature that we do not know, a tensor past the size limit.
class NoKernel : public Error {
 public:
  using Error::Error;
};

}  // namespace opcompat
