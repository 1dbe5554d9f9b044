#include "coverage/kernel_coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "coverage/coverage_rules.h"
#include "registry/dtype.h"
#include "registry/kernel_rules.h"
#include "registry/op_def.h"

namespace opcompat {

const Rule kKernelUndeclared{
    .id = "kernel-undeclared",
    .severity = Severity::kWarning,
    .why =
        "A kernel is registered for a dtype, an attr or an op that is not declared, so no graph "
        "can "
        "ever reach it.",
    .example = "A CPU kernel takes T = half, and the op allows only float and double.",
    .fix = "Add the dtype to the op, which is a compatible change, or remove the kernel.",
};

namespace {

std::set<std::string> DevicesToJudge(std::span<const KernelEntry> kernels,
                                     const CoverageScope& scope) {
  if (scope.is_complete && !scope.devices.empty()) return scope.devices;
  std::set<std::string> devices;
  for (const KernelEntry& kernel : kernels) {
    if (kernel.def.label().empty()) devices.insert(kernel.def.device_type());
  }
  if (scope.is_complete) devices.insert("CPU");
  // DEFAULT kernels already count towards the other devices, so DEFAULT needs no row of its own.
  if (devices.size() > 1 && !scope.devices.contains(std::string(kDefaultDevice)))
    devices.erase(std::string(kDefaultDevice));
  std::erase_if(devices, [&](const std::string& device) {
    return !scope.devices.empty() && !scope.devices.contains(device);
  });
  return devices;
}

Finding DtypeFinding(const Rule& rule, const std::string& op, const std::string& attr,
                     std::string message, const std::vector<pb::DataType>& dtypes,
                     Location location) {
  Finding finding = MakeFinding(rule, op, attr, std::move(message), std::move(location));
  for (const pb::DataType dtype : dtypes) finding.values.push_back(DtypeName(dtype));
  return finding;
}

// Returns true if the op can have a selected dtype, or a kernel claims that it can. As in `verify`,
// an op with no type attr has the dtype of its first arg.
bool HasSelectedDtype(const OpEntry& op, const KernelIndex& kernels, const OpFilter& filter) {
  if (filter.dtypes.empty()) return true;
  std::vector<pb::DataType> dtypes;
  const auto add = [&](const pb::AttrValue& list) {
    std::ranges::copy(DtypesIn(list), std::back_inserter(dtypes));
  };
  for (const pb::AttrDef& attr : op.def->attr()) {
    if (IsTypeAttr(attr) && !attr.has_allowed_values()) return true;
    add(attr.allowed_values());
  }
  if (std::ranges::none_of(op.def->attr(), IsTypeAttr)) {
    const ArgList& args = op.def->input_arg().empty() ? op.def->output_arg() : op.def->input_arg();
    if (!args.empty()) dtypes.push_back(args[0].type());
  }
  for (const KernelEntry& kernel : kernels.Find(op.name())) {
    for (const auto& constraint : kernel.def.constraint()) add(constraint.allowed_values());
  }
  return std::ranges::any_of(dtypes,
                             [&](pb::DataType dtype) { return filter.SelectsDtype(dtype); });
}

// Compares one op with its kernels on one device.
class DeviceCoverage {
 public:
  DeviceCoverage(const OpEntry& op, const std::string& device, const KernelIndex& kernels,
                 const OpFilter& filter)
      : op_(op), device_(device), kernels_(kernels), filter_(filter) {
    for (const KernelEntry& kernel : kernels.Find(op.name())) {
      if (!IsKernelForDevice(kernel.def, device)) continue;
      has_kernel_ = true;
      for (const auto& constraint : kernel.def.constraint()) {
        auto& named = named_[constraint.name()];
        if (named.first == nullptr) named.first = &kernel;
        for (const pb::DataType dtype : DtypesIn(constraint.allowed_values()))
          named.by_dtype.emplace(dtype, &kernel);
      }
    }
  }

  void Run(std::vector<CoverageRow>& rows, Findings& findings) {
    if (!has_kernel_) {
      findings.push_back(MakeFinding(kKernelMissing, op_.name(), "",
                                     fmt::format("no {} kernel at all", device_), op_.location));
      findings.back().fix =
          "Register a kernel, unless the op is only for other devices or is rewritten before it "
          "runs.";
      findings.back().cause = findings.back().message;
    }
    const std::size_t rows_before = rows.size();
    for (int index = 0; index < op_.def->attr_size(); ++index) {
      const pb::AttrDef& attr = op_.def->attr(index);
      if (IsTypeAttr(attr)) {
        rows.push_back(RowOf(attr));
        if (has_kernel_) ReportMissing(rows.back(), index, findings);
        ReportUndeclared(rows.back(), findings);
      }
      named_.erase(attr.name());
    }
    if (rows.size() == rows_before) rows.push_back({op_.name(), "", has_kernel_});
    for (const auto& [attr, named] : named_) {
      findings.push_back(MakeFinding(
          kKernelUndeclared, op_.name(), attr,
          fmt::format("a {} kernel has a constraint on {}, which is not an attr of the op", device_,
                      attr),
          named.first->location));
      findings.back().fix = "Correct the attr's name, or remove the constraint.";
    }
  }

 private:
  // The first kernel with a constraint on an attr, and the first to name each dtype.
  struct Named {
    const KernelEntry* first = nullptr;
    std::map<pb::DataType, const KernelEntry*> by_dtype;
  };

  CoverageRow RowOf(const pb::AttrDef& attr) {
    std::map<pb::DataType, bool> is_declared;
    for (const auto& [dtype, kernel] : named_[attr.name()].by_dtype)
      is_declared[dtype] = !attr.has_allowed_values();
    for (const pb::DataType dtype : AllowedDtypes(attr)) is_declared[dtype] = true;
    // An attr with no list of allowed values accepts every dtype, so add a cell for each selected
    // one.
    if (!attr.has_allowed_values() && !filter_.dtypes.empty()) {
      for (const pb::DataType dtype : AllDtypes()) is_declared[dtype] = true;
    }
    CoverageRow row{op_.name(), attr.name(), has_kernel_};
    for (const auto& [dtype, declared] : is_declared) {
      if (!filter_.SelectsDtype(dtype)) continue;
      row.cells.push_back(
          {dtype, declared, kernels_.HasKernel(op_.name(), device_, attr.name(), dtype)});
    }
    return row;
  }

  void ReportMissing(const CoverageRow& row, int attr_index, Findings& findings) const {
    std::vector<pb::DataType> missing;
    for (const CoverageCell& cell : row.cells) {
      if (!cell.has_kernel) missing.push_back(cell.dtype);
    }
    if (missing.empty()) return;
    Finding finding = DtypeFinding(
        kKernelMissing, row.op, row.attr,
        fmt::format("no {} kernel for {} = {}", device_, row.attr, DescribeDtypes(missing)),
        missing, op_.AttrLocation(attr_index));
    finding.cause = fmt::format("no {} kernel for some of the declared dtypes", device_);
    // An attr with no list of allowed values does not claim to support any particular dtype.
    if (!op_.def->attr(attr_index).has_allowed_values()) finding.severity = Severity::kInfo;
    findings.push_back(std::move(finding));
  }

  void ReportUndeclared(const CoverageRow& row, Findings& findings) {
    std::vector<pb::DataType> extra;
    for (const CoverageCell& cell : row.cells) {
      if (!cell.is_declared) extra.push_back(cell.dtype);
    }
    if (extra.empty()) return;
    findings.push_back(
        DtypeFinding(kKernelUndeclared, row.op, row.attr,
                     fmt::format("a {} kernel takes {} = {}, which the op does not allow", device_,
                                 row.attr, DescribeDtypes(extra)),
                     extra, named_[row.attr].by_dtype.at(extra[0])->location));
  }

  const OpEntry& op_;
  const std::string& device_;
  const KernelIndex& kernels_;
  const OpFilter& filter_;
  bool has_kernel_ = false;
  std::map<std::string, Named> named_;
};

// Reports kernels whose op is not in the registry. Only kernels read from source are reported,
// since a build's kernel list covers many ops that the user did not ask about. Internal ops, whose
// names start with an underscore, are skipped because op lists omit them.
Findings FindKernelsWithoutOp(const Registry& registry, const KernelIndex& kernels,
                              const OpFilter& filter) {
  constexpr std::size_t kMostSuggestions = 100;
  const std::vector<std::string> names = registry.Names();
  Findings findings;
  for (const auto& [op, entries] : kernels.ops()) {
    if (registry.Find(op) != nullptr || IsInternalName(op) || entries[0].location.line == 0)
      continue;
    if (!filter.SelectsOp(op)) continue;
    findings.push_back(
        MakeFinding(kKernelUndeclared, op, "",
                    fmt::format("has a kernel, but is not an op in {}{}", registry.label(),
                                findings.size() < kMostSuggestions ? DidYouMean(op, names) : ""),
                    entries[0].location));
    findings.back().fix =
        "Correct the kernel's name, or give --ops the source that registers the op.";
  }
  return findings;
}

}  // namespace

std::set<std::string> ResolveDevices(const std::vector<std::string>& names,
                                     const std::vector<KernelEntry>& kernels) {
  std::set<std::string> known, devices;
  for (const KernelEntry& kernel : kernels) known.insert(kernel.def.device_type());
  for (const std::string& name : names) {
    const auto device = known.contains(name) ? known.find(name)
                                             : std::ranges::find(known, Lowercase(name), Lowercase);
    if (device == known.end()) {
      throw Error("no kernel that was read is for the device {}{}", name,
                  known.empty() ? "" : "; there are " + JoinWithAnd({known.begin(), known.end()}));
    }
    devices.insert(*device);
  }
  return devices;
}

KernelCoverage MeasureKernelCoverage(const Registry& registry, const KernelIndex& kernels,
                                     const CoverageScope& scope) {
  KernelCoverage coverage;
  bool has_selected_op = false;
  for (const OpEntry& op : registry.ops()) {
    if (!scope.filter.SelectsOp(op.name()) || !HasSelectedDtype(op, kernels, scope.filter))
      continue;
    has_selected_op = true;
    const std::set<std::string> devices = DevicesToJudge(kernels.Find(op.name()), scope);
    if (devices.empty() || scope.unsure_ops.contains(op.name())) {
      coverage.unjudged_ops.push_back(op.name());
      continue;
    }
    for (const std::string& device : devices) {
      DeviceCoverage(op, device, kernels, scope.filter)
          .Run(coverage.rows_by_device[device], coverage.findings);
    }
  }
  if (!has_selected_op && !scope.filter.dtypes.empty()) {
    throw Error("none of these ops allows such a dtype");
  }
  Append(coverage.findings, FindKernelsWithoutOp(registry, kernels, scope.filter));
  return coverage;
}

}  // namespace opcompat
