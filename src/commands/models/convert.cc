#include "commands/models/convert.h"

#include <algorithm>

#include "base/text.h"
#include "commands/apply_config.h"
#include "commands/models/model_report.h"
#include "convert/obstacles.h"
#include "graph/file/model_writer.h"
#include "model/list_support.h"
#include "model/model_rules.h"
#include "model/passes/devices.h"
#include "model/summary/answer.h"
#include "report/sections/conversion_section.h"

namespace opcompat {
namespace {

constexpr std::size_t kMostNamedNodes = 10;

std::string DescribeLeftNodes(const std::vector<LeftNode>& nodes) {
  std::vector<std::string> names;
  for (const LeftNode& node : nodes) {
    if (names.size() == kMostNamedNodes) break;
    names.push_back(fmt::format("'{}'", Abbreviate(node.name, kLongestName)));
    if (node.function.empty()) continue;
    names.back() += fmt::format(" in '{}'", Abbreviate(node.function, kLongestName));
  }
  if (nodes.size() > names.size())
    names.push_back(fmt::format("{} more", nodes.size() - names.size()));
  return JoinWithAnd(names);
}

// Makes the finding an error, and says which nodes stay and why.
void ExplainObstacle(const ConversionLog& log, bool is_about_xla, Finding& finding) {
  finding.severity = Severity::kError;
  for (const auto& [key, left] : log.left) {
    // The demand to compile is logged with no op.
    if (key.first.empty() ? !is_about_xla : key.first != finding.op) continue;
    finding.details.push_back({"not rewritten", key.second});
    finding.details.push_back({"nodes", DescribeLeftNodes(left.nodes)});
    if (finding.location.line == 0) finding.location.line = left.nodes.front().line;
  }
}

std::string DescribeFailedConversion(const std::vector<const AssessedFault*>& obstacles,
                                     const Assessment& assessment) {
  std::vector<const Target*> missed;
  for (const TargetVerdict& judged : assessment.verdicts) {
    const auto stops = [&](const AssessedFault* obstacle) {
      return std::ranges::count(obstacle->targets, judged.target) > 0;
    };
    if (!judged.Passes() || std::ranges::any_of(obstacles, stops)) missed.push_back(judged.target);
  }
  const std::string start = fmt::format("Cannot be converted for {}", DescribeTargets(missed));
  if (obstacles.empty()) return start + ", because the result could not be checked there.";
  // A mismatched edge, or a key that is still needed, only follows from another fault.
  const AssessedFault& worst =
      **std::ranges::max_element(obstacles, {}, [](const AssessedFault* one) {
        const ModelFault& fault = one->fault;
        const bool is_cause =
            fault.rule != &kEdgeMismatch && !fault.op.starts_with("StatelessRandomGet");
        return std::tuple(is_cause, one->impact.purpose, one->impact.effect);
      });
  return fmt::format(
      "{}, because of {}{}.", start, DescribeCause(worst.fault, worst.impact),
      obstacles.size() == 1 ? "" : " and " + Count(obstacles.size() - 1, "more fault"));
}

// The verdicts are about signatures, but Python can call a model's other functions too.
void NoteOtherLeftNodes(const ConversionLog& log, const Assessment& assessment, Report& report) {
  for (const auto& [key, left] : log.left) {
    const std::string& op = key.first;
    const auto is_about_op = [&](const AssessedFault& assessed) { return assessed.fault.op == op; };
    if (!left.are_taken_by_newest || std::ranges::any_of(assessment.faults, is_about_op)) continue;
    report.notes.push_back(fmt::format(
        "No signature runs {} ({}), but other calls of the model may fail on it. It was not "
        "rewritten, because {}.",
        op, DescribeLeftNodes({left.nodes.front()}), key.second));
  }
}

void NoteAssumptions(const ConversionLog& log, Targets& loader, Report& report) {
  std::vector<std::string> custom;
  for (const auto& entry : log.changes) {
    const ModelChange& change = entry.first;
    if (change.replaces_op && loader.NewestMeasured().FindOp(change.op) == nullptr) {
      custom.push_back(change.op);
    }
  }
  if (custom.empty()) return;
  report.notes.push_back(fmt::format(
      "That the other version of {} computes the same is assumed from their signatures alone.",
      JoinWithAnd(custom)));
}

// Adds the verdicts of the runtimes. Returns why they cannot all use the model, or "".
std::string AddVerdicts(ConvertedModel& converted, ModelTargets& targets, JudgedModel& judged,
                        Report& report) {
  const Assessment& assessment = judged.assessment;
  judged.AddTo(report);
  NoteOtherLeftNodes(converted.log(), assessment, report);
  std::vector<const AssessedFault*> obstacles;
  for (std::size_t index = 0; index < assessment.faults.size(); ++index) {
    const AssessedFault& assessed = assessment.faults[index];
    if (!IsObstacle(assessed, converted.judge(), targets.loader)) continue;
    obstacles.push_back(&assessed);
    if (assessed.fault.need == Need::kGpu) {
      report.findings[index].details.push_back(
          {"with a GPU", "it runs; give --device gpu if there is one"});
    }
    ExplainObstacle(converted.log(), IsAboutXla(assessed.fault), report.findings[index]);
  }
  const bool is_reached = IsReached(assessment, converted.judge(), targets.loader);
  return is_reached ? "" : DescribeFailedConversion(obstacles, assessment);
}

// Adds what the list still lacks. Returns a sentence that names it, or "".
std::string AddListVerdict(ConvertedModel& converted, const SupportedOps& supported,
                           Report& report) {
  ListVerdict verdict = CheckModelAgainstList(converted.model(), supported);
  for (Finding& finding : verdict.findings) {
    if (verdict.lacking.contains(finding.op)) {
      ExplainObstacle(converted.log(), finding.op.ends_with("PartitionedCall"), finding);
    }
  }
  Append(report.findings, std::move(verdict.findings));
  report.notes.emplace_back(kOnlyNamesWereCompared);
  if (!report.title.empty()) report.title += ' ';
  report.title += fmt::format("Of the {} that a converter sees, {} lacks none.",
                              Count(verdict.needed.size(), "op"), supported.Describe());
  if (verdict.lacking.empty()) return "";
  return fmt::format("Cannot be converted for {}, which lacks {}.", supported.Describe(),
                     JoinWithAnd({verdict.lacking.begin(), verdict.lacking.end()}));
}

// Converts the model, writes it if that is due, and fills in the report and the outcome. Returns
// false if a runtime was not reached.
bool ConvertAndReport(Model model, const ConvertRequest& request, ModelTargets& targets,
                      const SupportedOps* supported, ConversionOutcome& outcome, Report& report) {
  const bool has_runtimes = !request.model.against.empty();
  ConversionGoal goal = has_runtimes ? GoalOf(targets.all) : ConversionGoal();
  if (supported != nullptr) goal.listed = &supported->ops();
  ConvertedModel converted(std::move(model), goal, targets.loader, targets.options);
  outcome.log = converted.log();
  std::optional<JudgedModel> judged;
  if (has_runtimes) judged.emplace(converted.judge(), targets, false);
  const bool is_reached =
      !judged || IsReached(judged->assessment, converted.judge(), targets.loader);
  outcome.has_succeeded =
      is_reached && (supported == nullptr ||
                     CheckModelAgainstList(converted.model(), *supported).lacking.empty());
  if (!request.is_dry_run && (outcome.has_succeeded || request.allows_partial)) {
    outcome.written = WriteModel(*converted.model().file, request.output);
    converted.model().label = outcome.written;
  }
  std::vector<std::string> failures;
  if (judged) failures.push_back(AddVerdicts(converted, targets, *judged, report));
  if (supported != nullptr) failures.push_back(AddListVerdict(converted, *supported, report));
  std::erase(failures, "");
  const std::string lead = outcome.log.changes.empty() ? "Needs no change. "
                           : request.is_dry_run        ? "Can be converted. "
                                                       : "Converted. ";
  report.title = outcome.has_succeeded ? lead + report.title : Join(failures, " ");
  NoteAssumptions(outcome.log, targets.loader, report);
  return is_reached;
}

}  // namespace

CommandResult RunConvert(Workspace& workspace, const ConvertRequest& request) {
  workspace.CaptureIfInstalled(request.model.against);
  const std::string& path = request.model.path;
  Model model = ReadInputModel(ReadModelFile(path));
  const bool is_text = IsWrittenAsText(*model.file, request.output);
  model.file->is_written_as_text = is_text;
  // Standard input cannot be read again.
  const std::optional<ModelFile> piped = path == "-" ? std::optional(*model.file) : std::nullopt;
  ModelTargets targets(workspace, request.model);
  std::optional<SupportedOps> supported;
  if (!request.list.path.empty()) supported.emplace(LoadSupportedOps(workspace, request.list));
  workspace.outputs().CheckAll();
  workspace.outputs().Check(request.output, OutputKind::kModel);
  if (!request.output.empty()) CheckModelDestination(*model.file, request.output);

  Report report;
  ConversionOutcome outcome;
  if (!ConvertAndReport(std::move(model), request, targets, supported ? &*supported : nullptr,
                        outcome, report)) {
    const auto read = [&] {
      ModelFile file = piped ? *piped : ReadModelFile(path);
      file.is_written_as_text = is_text;
      return ReadModel(std::move(file));
    };
    const Release* oldest =
        FindOldestReachable(read, targets.all.front(), targets.loader, targets.options);
    outcome.oldest_reachable = oldest == nullptr ? "" : oldest->label;
    report.title +=
        oldest == nullptr
            ? " No bundled release can be reached."
            : fmt::format(" The oldest release that can be reached is {}.", oldest->label);
  }
  if (!outcome.has_succeeded && outcome.written.empty() && !request.is_dry_run) {
    report.notes.emplace_back(
        "To write the model with the changes that were possible, give --partial.");
  }
  report.sections.insert(report.sections.begin(), MakeConversionSection(outcome));
  CommandResult result = ApplyConfig(workspace, std::move(report));
  result.has_failed = !outcome.has_succeeded;
  return result;
}

}  // namespace opcompat
