#include <algorithm>
#include <iterator>
#include <memory>
#include <set>

#include "base/error.h"
#include "base/name_list.h"
#include "base/text.h"
#include "command.h"
#include "coverage/coverage_rules.h"
#include "coverage/kernel_coverage.h"
#include "coverage/list_check.h"
#include "extract/extract_rules.h"
#include "model/list_support.h"
#include "report/sections/coverage_section.h"
#include "report_options.h"
#include "source/project_files.h"
#include "source_arguments.h"

namespace opcompat {
namespace {

// "92 kernels from 46 registrations", where they were read from C++.
std::string CountKernels(const std::vector<KernelEntry>& kernels) {
  std::set<std::string> places;
  for (const KernelEntry& kernel : kernels) {
    if (kernel.location.line == 0) return Count(kernels.size(), "kernel");
    places.insert(ToString(kernel.location));
  }
  return fmt::format("{} from {}", Count(kernels.size(), "kernel"),
                     Count(places.size(), "registration"));
}

class CoverageCommand : public Command {
 public:
  Description Describe() const override {
    return {"coverage",
            "Compare what ops declare with the kernels, or with a list of supported ops",
            "opcompat coverage --ops src/ops --kernels src/kernels -D GOOGLE_CUDA\n"
            "opcompat coverage --ops tf:2.19 --format html -o coverage.html\n"
            "opcompat coverage --list OpChef.def"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("--ops", "SOURCE", ops_,
                     "The ops (default: the project's, else the newest bundled release)");
    arguments.List("--kernels", "SOURCE", kernels_,
                   "C++, a KernelList, tf:VERSION or a library (default: where the ops are from)");
    arguments.Repeated("--op", "NAME", filter_.ops, "Only this op; * and ? match as in a shell");
    arguments.Repeated("--dtype", "NAME", filter_.dtypes, "Only this dtype, such as bfloat16");
    arguments.Repeated("--device", "NAME", devices_, "Judge only this device, such as CPU or GPU");
    arguments.Option("--list", "FILE", list_, "Check an X-macro list, or a list of one op a line");
    arguments.List("--model", "FILE", models_,
                   "With --list: name the ops of these models that it lacks");
    sources_.Declare(arguments);
    report_.Declare(arguments);
  }

  ExitCode Run() override {
    ReadingFindings reading;
    Sources sources = sources_.Open(reading);
    if (ops_.empty() && kernels_.empty() && list_.empty()) {
      kernels_ = sources_.config().kernels;
      list_ = sources_.config().list;
    }
    if (!models_.empty() && list_.empty()) throw Error("--model needs --list");
    if (ops_.empty()) ops_ = DefaultOps(sources);
    if (kernels_.empty() && list_.empty()) kernels_ = {DefaultKernels(sources)};
    const Registry registry = sources.LoadRegistry(ops_);
    filter_.Validate(registry);
    if (kernels_.empty() && !filter_.dtypes.empty())
      throw Error("--dtype needs --kernels, since a list has no dtypes");

    Report report;
    std::vector<std::string> compared;
    if (!kernels_.empty()) compared.push_back(AddKernels(sources, registry, reading, report));
    if (!list_.empty()) compared.push_back(AddList(sources, registry, report));
    report.title = fmt::format("Compared {} ({}) with {}.", registry.label(),
                               Count(registry.ops().size(), "op"), JoinWithAnd(compared));
    for (Finding& finding : reading.all()) {
      if (finding.op.empty() || filter_.SelectsOp(finding.op))
        report.findings.push_back(std::move(finding));
    }
    if (!filter_.SelectsAll())
      report.notes.emplace_back("Only the selected ops and dtypes were checked.");
    const bool has_gaps =
        std::ranges::count(report.findings, &kKernelUnreadable, &Finding::rule) > 0;
    const ExitCode code = report_.Publish(std::move(report), ScopeOfWaivers());
    return has_gaps && code == ExitCode::kFailed ? ExitCode::kCouldNotCheck : code;
  }

 private:
  std::string DefaultOps(Sources& sources) const {
    if (!sources_.config().ops.empty()) return sources_.config().ops;
    if (auto found = FindOpsFile(Disk(), ".")) return *found;
    const auto release = std::ranges::find_if(kernels_, IsReleaseSpelling);
    return release == kernels_.end() ? sources.releases().all().back().Label() : *release;
  }

  WaiverScope ScopeOfWaivers() const {
    WaiverScope scope;
    if (!filter_.SelectsAll()) return scope;
    const auto add = [&](RuleList rules) {
      std::ranges::copy(rules, std::back_inserter(scope.rules));
    };
    if (!kernels_.empty() && devices_.empty()) add(KernelCoverageRules());
    if (!list_.empty()) add(NameListRules());
    return scope;
  }

  std::string DefaultKernels(Sources& sources) const {
    if (sources.HasKernelsBesideOps(ops_)) return ops_;
    throw Error("{} has no kernels; name them with --kernels, or a list of ops with --list", ops_);
  }

  // Gives the words for the title, as does AddList.
  std::string AddKernels(Sources& sources, const Registry& registry, const ReadingFindings& reading,
                         Report& report) const {
    CoverageScope scope{.filter = filter_};
    std::vector<KernelEntry> entries;
    for (const std::string& spelling : kernels_) {
      KernelSource source = sources.LoadKernelSource(spelling);
      if (IsReleaseSpelling(spelling)) KeepCpuKernels(spelling, source.kernels, report);
      scope.is_complete |= source.is_whole_build || (source.is_folder && spelling == ops_);
      std::ranges::move(source.kernels, std::back_inserter(entries));
    }
    for (const Finding& finding : reading.all()) {
      if (finding.rule == &kKernelUnreadable) scope.unsure_ops.insert(finding.op);
    }
    if (scope.unsure_ops.contains("")) scope.is_complete = false;
    if (entries.empty() && reading.all().empty()) {
      throw Error("found no kernels in {}; name them with --kernels", JoinWithAnd(kernels_));
    }
    scope.devices = ResolveDevices(devices_, entries);

    std::string words = fmt::format("{} ({})", Join(kernels_, ", "), CountKernels(entries));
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

  static void KeepCpuKernels(const std::string& release, std::vector<KernelEntry>& kernels,
                             Report& report) {
    std::erase_if(kernels,
                  [](const KernelEntry& kernel) { return !KernelServes(kernel.def, "CPU"); });
    report.notes.push_back(
        fmt::format("{} is a CPU build, so it says nothing of other devices.", release));
  }

  std::string AddList(Sources& sources, const Registry& registry, Report& report) const {
    const TreePath place = sources.Locate(list_);
    NameList list =
        ReadNameList(place.tree->Read({place.path}).front(), place.tree->Label(place.path));
    NameTable names = sources_.config().names;
    names.merge(BundledNameTable());
    Append(report.findings, CheckNameList(list, registry, names, filter_));
    for (const std::string& path : models_) {
      for (Finding& finding : FindOpsNotListed(ReadModel(ReadModelFile(path)), list, names)) {
        if (filter_.SelectsOp(finding.op)) report.findings.push_back(std::move(finding));
      }
    }
    std::string words =
        fmt::format("{} ({} in {})", list.path, Count(list.size(), "entry", "entries"),
                    Count(list.sections.size(), "section"));
    report.sections.push_back(MakeNameListSection(std::move(list)));
    return words;
  }

  std::string ops_, list_;
  std::vector<std::string> kernels_, devices_, models_;
  OpFilter filter_;
  SourceArguments sources_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeCoverageCommand() { return std::make_unique<CoverageCommand>(); }

}  // namespace opcompat
