#pragma once

#include <cstddef>
#include <string_view>

#include "kernels/call.h"
#include "runtime/run_result.h"
#include "runtime/wire.h"

namespace opcompat {

// The request to run `call`, with every attr that has a value or a default. Throws NoKernel for a
// call that cannot be carried, and InvalidInput for one that lacks a type or length attr.
wire::Writer EncodeCall(const OpCall& call);

// From the body of the reply to such a request. Throws wire::Malformed for anything else.
RunResult DecodeResult(std::string_view body);

}  // namespace opcompat
