#pragma once

#include <memory>

#include "coverage/kernel_coverage.h"
#include "extract/name_list.h"
#include "report/report.h"

namespace opcompat {

// An op-by-dtype table for each device. JSON also lists the `kernels` that were read from C++.
std::shared_ptr<const Section> MakeCoverageSection(const KernelCoverage& coverage,
                                                   const KernelIndex& kernels);

// Lists the sections of a list of supported ops and their entries, in JSON only. The other formats
// have the counts in the report's title.
std::shared_ptr<const Section> MakeNameListSection(NameList list);

}  // namespace opcompat
