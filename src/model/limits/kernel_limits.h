#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/index/graph_shapes.h"
#include "release/behaviour.h"
#include "release/fact.h"
#include "release/version.h"

// The limits of CPU kernels that the records of the releases do not have. Each was measured on
// 1.14, 2.4, 2.9, 2.15 and 2.19, with oneDNN turned off, and on any other release that it names.
namespace opcompat {

inline Support YesIf(bool condition) { return condition ? Support::kYes : Support::kNo; }

bool HasDtypeAmong(const ShapedNode& node, std::string_view attr,
                   std::initializer_list<pb::DataType> dtypes);

// The releases that have a limit. Of those outside it and before `lifted`, that is not known.
struct LimitedReleases {
  VersionNumber first{1, 14, 0};
  // This includes its patch releases.
  VersionNumber last{2, 19, 0};
  // The first release that was measured not to have it.
  std::optional<VersionNumber> lifted{};

  Support Contains(VersionNumber release) const;
};

struct KernelLimit {
  // With spaces between them.
  std::string_view ops;
  // What the kernel refuses: "unequal row and column strides".
  std::string feature;
  std::string_view workaround;
  // kUnknown if the node may well have the feature, but that depends on what a run is given.
  std::function<Support(const ShapedNode&)> is_exceeded_by;
  LimitedReleases releases{};
  // True if the op's GPU kernel is known not to have the limit.
  bool is_cpu_only = false;
  // True if the kernel does not fail, but computes the result as if the feature were absent.
  bool is_ignored = false;
  // If the limit is on a dtype, the attr that has it.
  std::string_view dtype_attr{};
  LoaderSet loaders = LoaderSet::All();
};

// Limits on strides, groups, pooling windows and casts.
std::vector<KernelLimit> FormLimits();
// Limits that only old releases have, or that are on the dtypes of integer kernels.
std::vector<KernelLimit> OldKernelLimits();
// Limits on the number of dimensions.
std::vector<KernelLimit> RankLimits();

// Returns those of all the limits that are about one op.
const std::vector<KernelLimit>& LimitsOf(std::string_view op);

// Whether the node has the feature that a release's record says something about.
bool HasFeature(const ShapedNode& node, const KernelCheck& check);

}  // namespace opcompat
