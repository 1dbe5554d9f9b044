#pragma once

#include <string>

#include "commands/kernels/coverage.h"

// The parts of `coverage` that are about a converter's list.
namespace opcompat {

// Reports the faults of the list itself. Returns a description of the list for the report's title.
std::string CompareOpsWithList(Workspace& workspace, const CoverageRequest& request,
                               const Registry& registry, Report& report);

// Reports the ops of the request's models that the list lacks, and makes the answer the title.
void CompareModelsWithList(Workspace& workspace, const CoverageRequest& request,
                           const Registry& registry, Report& report);

}  // namespace opcompat
