#pragma once

#include <cstddef>
#include <string_view>

#include "kernels/call.h"
#include "runtime/graph_run.h"
#include "runtime/run_result.h"
#include "runtime/wire.h"

namespace opcompat {

// Encodes the request to run `call` on the device with that full name, including every attr that
// has a value or a default. Throws NoKernel if the call cannot be sent to the worker, and
// InvalidInput if it lacks a type or length attr.
wire::Writer EncodeCall(const OpCall& call, std::string_view device);

// The same, but the op is wrapped in a function that XLA must compile.
wire::Writer EncodeCompiledCall(const OpCall& call, std::string_view device);

wire::Writer EncodeShapeQuery(const GraphRun& run);
// Throws NoKernel if a feed cannot be sent to the worker.
wire::Writer EncodeGraphRun(const GraphRun& run, bool is_optimized);

// Decodes the body of the worker's reply to such a request. Throws wire::Malformed if it is
// invalid.
RunResult DecodeResult(std::string_view body);

}  // namespace opcompat
