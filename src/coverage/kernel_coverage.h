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
  // True if the op has any kernel on the device.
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
  // True if the kernel list is complete, so an op that is not in it has no kernel. If false, an op
  // is checked only on the devices for which it has a kernel.
  bool is_complete = false;
  // The devices to check. If it is empty, every device that a kernel names is checked.
  std::set<std::string> devices{};
  // Ops that have an unreadable kernel registration. They are not checked.
  std::set<std::string> unsure_ops{};
  // Ops and dtypes that the filter excludes get no row, cell or finding.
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
