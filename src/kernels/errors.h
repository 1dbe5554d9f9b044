#pragma once

#include "base/error.h"

// The reasons for which a kernel or a shape function gives no result.
namespace opcompat {

// The inputs or attrs are wrong for the op. This is the error that a case may expect.
class InvalidInput : public Error {
 public:
  using Error::Error;
};

// An attr with no default was given no value.
class MissingAttr : public InvalidInput {
 public:
  using InvalidInput::InvalidInput;
};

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
