#pragma once

#include <memory>

#include "coverage/kernel_coverage.h"
#include "extract/name_list.h"
#include "report/report.h"

namespace opcompat {

// An op-by-dtype table for each device. JSON also lists the `kernels` that were read from C++.
std::shared_ptr<const Section> MakeCoverageSection(const KernelCoverage& coverage,
                                                   const KernelIndex& kernels);

// The sections of a list and their entries. People get this from the title, so it is JSON only.
std::shared_ptr<const Section> MakeNameListSection(NameList list);

}  // namespace opcompat
