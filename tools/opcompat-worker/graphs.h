#pragma once

#include <string>

#include "c_api.h"
#include "runtime/wire.h"

// Imports graphs and runs them in sessions. These functions throw Failure.
namespace opcompat::worker {

// Returns the binary VersionDef that the library gives to a new graph.
std::string GraphVersions(const CApi& api);

// Answer wire::kInferShapes and wire::kRunGraph.
void InferShapes(const CApi& api, wire::Reader& request, wire::Writer& reply);
void RunGraph(const CApi& api, wire::Reader& request, wire::Writer& reply);

}  // namespace opcompat::worker
