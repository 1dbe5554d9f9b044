#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "registry/finding.h"
#include "registry/kernel_index.h"
#include "registry/op_filter.h"
#include "registry/registry.h"

namespace opcompat {

// A dtype that a type attr allows, or that a kernel names for it.
struct CoverageCell {
  pb::DataType dtype = pb::DT_INVALID;
  bool is_declared = false;
  bool has_kernel = false;
};

// One type attr of an op, on one device. An op with no type attr has one row with no cells.
struct CoverageRow {
  std::string op{};
  std::string attr{};
  // The op has some kernel on the device.
  bool has_kernel = false;
  std::vector<CoverageCell> cells{};
};

struct KernelCoverage {
  std::map<std::string, std::vector<CoverageRow>> rows_by_device{};
  Findings findings{};
  // The ops of the registry that have no row.
  std::vector<std::string> unjudged_ops{};
};

struct CoverageScope {
  // The kernels are all that there are, so an op that they do not name has none. Otherwise an op
  // is judged only on the devices that it has some kernel on.
  bool is_complete = false;
  // Empty for every device that a kernel names.
  std::set<std::string> devices{};
  // Ops with a kernel that could not be read, which are not judged.
  std::set<std::string> unsure_ops{};
  // Ops and dtypes that it does not select get no row, no cell and no finding.
  OpFilter filter{};
};

// Returns the devices that the user named, in any letter case, as the kernels spell them. Throws if
// no kernel is for one of them.
std::set<std::string> ResolveDevices(const std::vector<std::string>& names,
                                     const std::vector<KernelEntry>& kernels);

// Throws if the filter selects dtypes that none of the selected ops allows or has a kernel for.
KernelCoverage MeasureKernelCoverage(const Registry& registry, const KernelIndex& kernels,
                                     const CoverageScope& scope);

}  // namespace opcompat
