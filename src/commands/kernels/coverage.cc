#include "commands/kernels/coverage.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/name_list.h"
#include "base/text.h"
#include "commands/apply_config.h"
#include "commands/kernels/coverage_list.h"
#include "coverage/coverage_rules.h"
#include "coverage/kernel_coverage.h"
#include "extract/extract_rules.h"
#include "release/known_kernels.h"
#include "report/sections/coverage_section.h"

namespace opcompat {
namespace {

// "92 kernels from 46 registrations", if they were read from C++.
std::string CountKernels(const std::vector<KernelEntry>& kernels) {
  std::set<std::string> places;
  for (const KernelEntry& kernel : kernels) {
    if (kernel.location.line == 0) return Count(kernels.size(), "kernel");
    places.insert(ToString(kernel.location));
  }
  return fmt::format("{} from {}", Count(kernels.size(), "kernel"),
                     Count(places.size(), "registration"));
}

// Returns the kernels of a release for the devices that the user named, or else for the CPU. The
// ops whose kernels are not known are added to the scope's unsure ones.
std::vector<KernelEntry> KernelsOfRelease(const Release& release, std::vector<std::string> devices,
                                          CoverageScope& scope, Report& report) {
  if (devices.empty()) {
    devices = {"CPU"};
    report.notes.push_back(fmt::format(
        "Only the CPU kernels of {} were compared; --device names others.", release.label));
  }
  pb::KernelList kernels;
  for (const std::string& name : devices) {
    if (Lowercase(name) != "cpu" && Lowercase(name) != "gpu") {
      pb::KernelList all = release.contents->AllKernels();
      for (pb::KernelDef& kernel : *all.mutable_kernel()) {
        if (Lowercase(kernel.device_type()) == Lowercase(name) ||
            kernel.device_type() == kDefaultDevice)
          *kernels.add_kernel() = std::move(kernel);
      }
      continue;
    }
    const Device device = Lowercase(name) == "cpu" ? Device::kCpu : Device::kGpu;
    KnownKernels known = ListKnownKernels(release, device);
    kernels.MergeFrom(known.list);
    if (const std::string& origin = release.KernelsFor(device).borrowed_from; !origin.empty()) {
      report.notes.push_back(fmt::format(
          "The {} kernels of {} come from {}. That leaves {} unchecked.", DeviceName(device),
          release.label, origin, Count(known.unknown_ops.size(), "op")));
    }
    scope.unsure_ops.merge(known.unknown_ops);
  }
  return KernelEntriesOf(std::move(kernels), release.label);
}

// Returns a description of the kernels for the report's title.
std::string CompareWithKernels(Workspace& workspace, const CoverageRequest& request,
                               const SourceList& ops, const Registry& registry, Report& report) {
  CoverageScope scope{.filter = request.filter};
  std::vector<KernelEntry> entries;
  std::set<std::string> folders;
  for (const std::string& spelling : request.kernels) {
    const NamedRelease* named = workspace.sources().FindRelease(spelling);
    KernelSource source =
        named == nullptr
            ? workspace.sources().LoadKernelSource(spelling)
            : KernelSource{KernelsOfRelease(*named->release, request.devices, scope, report), true};
    if (named != nullptr)
      report.notes.insert(report.notes.end(), named->notes.begin(), named->notes.end());
    scope.is_complete |= source.is_whole_build;
    if (source.is_folder) folders.insert(spelling);
    std::ranges::move(source.kernels, std::back_inserter(entries));
  }
  const auto is_read_whole = [&](const std::string& source) { return folders.contains(source); };
  scope.is_complete |= std::ranges::all_of(ops, is_read_whole);
  const Findings reading = workspace.CollectReadingFindings().all();
  for (const Finding& finding : reading) {
    if (finding.rule == &kKernelUnreadable) scope.unsure_ops.insert(finding.op);
  }
  if (scope.unsure_ops.contains("")) scope.is_complete = false;
  if (entries.empty() && reading.empty())
    throw Error("found no kernels in {}; name them with --kernels", JoinWithAnd(request.kernels));
  scope.devices = ResolveDevices(request.devices, entries);
  std::string words = fmt::format("{} ({})", Join(request.kernels, ", "), CountKernels(entries));
  const KernelIndex kernels(std::move(entries));
  const KernelCoverage coverage = MeasureKernelCoverage(registry, kernels, scope);
  Append(report.findings, coverage.findings);
  report.sections.push_back(MakeCoverageSection(coverage, kernels));
  if (!coverage.unjudged_ops.empty()) {
    report.notes.push_back(fmt::format(
        "Not judged, since no kernel that was read is for them: {} ({}).",
        Count(coverage.unjudged_ops.size(), "op"), JoinFirstFew(coverage.unjudged_ops, 6)));
  }
  return words;
}

SourceList OpsToCover(Workspace& workspace, const CoverageRequest& request) {
  if (SourceList ops = workspace.FindOps(); !ops.empty()) return ops;
  const auto release = std::ranges::find_if(request.kernels, [&](const std::string& spelling) {
    return workspace.sources().FindRelease(spelling) != nullptr;
  });
  return {release == request.kernels.end() ? workspace.sources().releases().NewestMeasured().label
                                           : *release};
}

WaiverScope ScopeOfCoverage(const CoverageRequest& request) {
  WaiverScope scope;
  if (!request.filter.SelectsAll()) return scope;
  const auto add = [&](RuleList rules) {
    std::ranges::copy(rules, std::back_inserter(scope.rules));
  };
  if (!request.kernels.empty() && request.devices.empty()) add(KernelCoverageRules());
  if (!request.list.path.empty() && request.models.empty()) add(NameListRules());
  return scope;
}

}  // namespace

CommandResult RunCoverage(Workspace& workspace, CoverageRequest request) {
  const ReadingFindings& reading = workspace.CollectReadingFindings();
  request.kernels = SplitEachSource(request.kernels);
  if (workspace.options().ops.empty() && request.kernels.empty() && request.list.path.empty()) {
    request.kernels = workspace.config().kernels;
    request.list.path = workspace.config().list;
  }
  if (!request.models.empty() && request.list.path.empty()) throw Error("--model needs --list");
  if (!request.list.column.empty() && request.list.path.empty())
    throw Error("--list-column needs --list");
  if (!request.list.version.empty() && request.models.empty())
    throw Error("--list-version needs --list and --model");
  const SourceList ops = OpsToCover(workspace, request);
  if (request.kernels.empty() && request.list.path.empty()) {
    for (const std::string& source : ops) {
      if (workspace.sources().HasKernelsBesideOps(source)) continue;
      throw Error("{} has no kernels; name them with --kernels, or a list of ops with --list",
                  source);
    }
    request.kernels = ops;
  }
  const Registry registry = workspace.sources().LoadRegistry(ops);
  const OpFilter& filter = request.filter;
  filter.Validate(registry);
  if (request.kernels.empty() && !filter.dtypes.empty())
    throw Error("--dtype needs --kernels, since a list has no dtypes");
  if (request.kernels.empty() && !request.devices.empty())
    workspace.Warn("--device has no effect, since a list has no devices");

  Report report;
  std::vector<std::string> compared;
  if (!request.kernels.empty())
    compared.push_back(CompareWithKernels(workspace, request, ops, registry, report));
  if (!request.models.empty()) {
    CompareModelsWithList(workspace, request, registry, report);
  } else if (!request.list.path.empty()) {
    compared.push_back(CompareOpsWithList(workspace, request, registry, report));
  }
  if (!compared.empty()) {
    report.title +=
        fmt::format("{}Compared {} ({}) with {}.", report.title.empty() ? "" : " ",
                    registry.label(), Count(registry.ops().size(), "op"), JoinWithAnd(compared));
  }
  for (Finding& finding : reading.all()) {
    if (finding.op.empty() || filter.SelectsOp(finding.op))
      report.findings.push_back(std::move(finding));
  }
  if (!filter.SelectsAll())
    report.notes.emplace_back("Only the selected ops and dtypes were checked.");
  const bool has_gaps = std::ranges::count(report.findings, &kKernelUnreadable, &Finding::rule) > 0;
  CommandResult result = ApplyConfig(workspace, std::move(report), ScopeOfCoverage(request));
  result.is_incomplete = has_gaps;
  return result;
}

}  // namespace opcompat
