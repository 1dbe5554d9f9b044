#pragma once

#include <cstddef>
#include <string_view>

#include "kernels/call.h"
#include "runtime/run_result.h"
#include "runtime/wire.h"

namespace opcompat {

// Encodes the request to run `call`, including every attr that has a value or a default. Throws
// NoKernel if the call cannot be sent to the worker, and InvalidInput if it lacks a type or length
// attr.
wire::Writer EncodeCall(const OpCall& call);

// Decodes the body of the worker's reply to such a request. Throws wire::Malformed if it is
// invalid.
RunResult DecodeResult(std::string_view body);

}  // namespace opcompat
