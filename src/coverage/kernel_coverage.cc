#include "coverage/kernel_coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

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
  // Its kernels count on the other devices.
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

// One op on one device.
class DeviceJudge {
 public:
  DeviceJudge(const OpEntry& op, const std::string& device, const KernelIndex& kernels)
      : op_(op), device_(device), kernels_(kernels) {
    for (const KernelEntry& kernel : kernels.Find(op.name())) {
      if (!KernelServes(kernel.def, device)) continue;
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
      findings.push_back(
          MakeFinding(kKernelUndeclared, op_.name(), attr,
                      fmt::format("a {} kernel has a constraint on {}, which is no attr of the op",
                                  device_, attr),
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
    CoverageRow row{op_.name(), attr.name(), has_kernel_};
    for (const auto& [dtype, declared] : is_declared) {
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
    // An attr with no list promises no dtype in particular.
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
  bool has_kernel_ = false;
  std::map<std::string, Named> named_;
};

// A build's list has kernels for many ops that the user did not ask about, so only registrations
// in source count. Op lists leave out internal ops, whose names start with an underscore.
Findings FindKernelsWithoutOp(const Registry& registry, const KernelIndex& kernels) {
  constexpr std::size_t kMostSuggestions = 100;
  const std::vector<std::string> names = registry.Names();
  Findings findings;
  for (const auto& [op, entries] : kernels.ops()) {
    if (registry.Find(op) != nullptr || op.starts_with('_') || entries[0].location.line == 0)
      continue;
    findings.push_back(
        MakeFinding(kKernelUndeclared, op, "",
                    fmt::format("has a kernel, and is no op of {}{}", registry.label(),
                                findings.size() < kMostSuggestions ? DidYouMean(op, names) : ""),
                    entries[0].location));
    findings.back().fix =
        "Correct the kernel's name, or give --ops the source that registers the op.";
  }
  return findings;
}

}  // namespace

KernelCoverage MeasureKernelCoverage(const Registry& registry, const KernelIndex& kernels,
                                     const CoverageScope& scope) {
  KernelCoverage coverage;
  for (const OpEntry& op : registry.ops()) {
    const std::set<std::string> devices = DevicesToJudge(kernels.Find(op.name()), scope);
    if (devices.empty() || scope.unsure_ops.contains(op.name())) {
      coverage.unjudged_ops.push_back(op.name());
      continue;
    }
    for (const std::string& device : devices) {
      DeviceJudge(op, device, kernels).Run(coverage.rows_by_device[device], coverage.findings);
    }
  }
  Append(coverage.findings, FindKernelsWithoutOp(registry, kernels));
  return coverage;
}

}  // namespace opcompat
