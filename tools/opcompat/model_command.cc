#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "command.h"
#include "model/advice.h"
#include "model/assessment.h"
#include "model/model_writer.h"
#include "model/strip.h"
#include "report/sections/model_section.h"
#include "report_options.h"
#include "source_arguments.h"

namespace opcompat {
namespace {

std::string DescribeProducers(ModelJudge& judge) {
  std::set<std::string> producers;
  for (std::size_t graph = 0; graph < judge.model().graphs.size(); ++graph) {
    producers.insert(judge.producer_of(graph).Describe());
  }
  return JoinWithAnd({producers.begin(), producers.end()});
}

// A run such as "tf:1.14.0 to tf:2.19.1" must not be read as a claim on the releases in between.
std::string DescribeBundledReleases(const std::vector<Release>& releases) {
  std::vector<std::string> versions;
  versions.reserve(releases.size());
  for (const Release& release : releases) versions.push_back(release.version);
  return fmt::format("Only these releases were checked: {}.", Join(versions, ", "));
}

class ModelCommand : public Command {
 public:
  Description Describe() const override {
    return {"model", "Say which releases can load a model, and why the others cannot",
            "opcompat model saved_model/\n"
            "opcompat model frozen.pb --against tf:2.15+my_ops.cc\n"
            "opcompat model frozen.pb --against tf:1.14 --strip-defaults -o old.pb"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("FILE", "MODEL", path_, "A GraphDef, a MetaGraphDef or a SavedModel");
    arguments.Require("FILE");
    arguments.Repeated("--against", "SOURCE", against_,
                       "A runtime that must use it; + adds custom ops (default: each release)");
    arguments.Repeated("--with", "SOURCE", custom_ops_, "Add these custom ops to every runtime");
    arguments.Option("--like", "tf:VERSION", like_,
                     "Lend this release's versions and policy to a plain list of ops");
    arguments.Option("--producer", "SOURCE", producer_,
                     "The ops that the model was written with, for their defaults");
    arguments.Flag("--strip-defaults", strips_,
                   "Write the model to -o without the default attrs that the runtime lacks");
    sources_.Declare(arguments);
    report_.Declare(arguments);
    report_.LendOutputIf(strips_);
  }

  ExitCode Run() override {
    const std::string& out = report_.lent_output();
    if (strips_ && (out.empty() || out == "-")) throw Error("--strip-defaults needs -o FILE");
    ModelFile file = ReadModelFile(path_);
    for (const std::string& report_file : report_.Files()) RefuseToOverwrite(file, report_file);
    Model model = ReadModel(file);

    Sources sources = sources_.Open();
    Targets loader(sources);
    const std::vector<Target> targets = LoadTargets(loader, model);
    const std::optional<Target> named =
        producer_.empty() ? std::nullopt : std::optional(loader.Load(producer_));
    const Target* producer = named ? &*named : nullptr;

    Report report;
    if (strips_) {
      ModelJudge judge(model, producer, loader);
      const StrippedAttrs stripped = StripDefaults(file, judge, targets);
      const std::string written = WriteModel(file, out);
      report.sections.push_back(MakeStripSection(stripped, written));
      // The verdict is on what was written. The old bytes go first, to hold one copy at a time.
      std::string().swap(file.bytes);
      model = ReadModel(ParseModelFile(ReadFile(written, kMaxModelBytes), written));
    }
    ModelJudge judge(model, producer, loader);
    AddVerdicts(judge, loader, targets, report);
    return report_.Publish(std::move(report));
  }

 private:
  std::vector<Target> LoadTargets(Targets& loader, const Model& model) const {
    if (!like_.empty() && std::ranges::all_of(against_, IsReleaseSpelling)) {
      throw Error("--like is for a plain list of ops, but --against names none");
    }
    std::vector<std::string> spellings = against_;
    if (against_.empty()) {
      for (const Release& release : loader.releases()) spellings.push_back(release.Label());
    }
    const std::set<std::string> ops = model.Ops();
    std::vector<Target> targets;
    for (std::string& spelling : spellings) {
      for (const std::string& custom : custom_ops_) spelling += "+" + custom;
      targets.push_back(loader.Load(spelling, like_));
      loader.AddKernels(ops, targets.back());
    }
    return targets;
  }

  void AddVerdicts(ModelJudge& judge, Targets& loader, const std::vector<Target>& targets,
                   Report& report) const {
    const Model& model = judge.model();
    const Assessment assessment = Assess(judge, targets, against_.empty());
    const bool passes_anyway = assessment.is_survey && !assessment.UsableOn().empty();
    Adviser adviser(judge, loader);
    std::vector<Advice> advice;
    std::size_t blocking = 0;
    for (const AssessedFault& assessed : assessment.faults) {
      advice.push_back(adviser.For(assessed));
      Finding& finding = report.findings.emplace_back(FindingOf(assessed, model));
      finding.fix = advice.back().fix;
      if (passes_anyway) finding.severity = std::min(finding.severity, Severity::kWarning);
      blocking += static_cast<std::size_t>(assessed.impact.Blocks());
    }
    report.title = fmt::format("{} is {}.", model.label, model.Describe());
    report.sections.insert(report.sections.begin(),
                           MakeModelSection(assessment, advice, DescribeProducers(judge)));
    if (strips_ && blocking > 0) {
      report.notes.push_back(
          fmt::format("Stripping defaults could not fix {}.", Count(blocking, "fault")));
    }
    if (assessment.is_survey) report.notes.push_back(DescribeBundledReleases(loader.releases()));
    std::vector<const Target*> without_kernels = assessment.UsableOn();
    std::erase_if(without_kernels,
                  [](const Target* target) { return target->kernels.has_value(); });
    if (!without_kernels.empty()) {
      report.notes.push_back(
          fmt::format("Kernels were not checked for {}.", DescribeTargets(without_kernels)));
    }
    report.notes.emplace_back("Shapes and tensor values were not checked.");
  }

  std::string path_, like_, producer_;
  std::vector<std::string> against_, custom_ops_;
  bool strips_ = false;
  SourceArguments sources_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeModelCommand() { return std::make_unique<ModelCommand>(); }

}  // namespace opcompat
