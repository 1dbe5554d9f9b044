#include "model/summary/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "model/model_rules.h"

namespace opcompat {
namespace {

// An op that no release has is a custom op, which says nothing about the producer.
bool CanHaveWritten(const Release& release, ModelJudge& judge, Targets& targets) {
  const ModelVerdict verdict = judge.Against(targets.Load(release.label));
  return std::ranges::none_of(verdict.faults, [&](const auto& entry) {
    const ModelFault& fault = entry.first;
    if (fault.rule != &kUnknownOp) return entry.second.effect == Effect::kStopsImport;
    return std::ranges::any_of(targets.releases(),
                               [&](const Release& other) { return other.FindOp(fault.op); });
  });
}

std::string GuessProducer(int version, ModelJudge& judge, Targets& targets) {
  if (version <= 0) return "unknown, since the graph has no producer version";
  std::vector<const Release*> same;
  const Release* before = nullptr;
  const Release* after = nullptr;
  for (const Release& release : targets.releases()) {
    if (!release.is_graph_def_version_known) continue;
    if (release.graph_def_version == version) same.push_back(&release);
    if (release.graph_def_version < version) before = &release;
    if (release.graph_def_version > version && after == nullptr) after = &release;
  }
  std::vector<std::string> guesses;
  for (const Release* release : same) {
    if (CanHaveWritten(*release, judge, targets)) guesses.push_back(release->label);
  }
  if (guesses.size() > 2)
    guesses = {fmt::format("one of {} to {}", guesses.front(), guesses.back())};
  if (after == nullptr && same.empty()) {
    guesses.push_back("a release after " + before->label);
  } else if (same.empty() && CanHaveWritten(*after, judge, targets)) {
    guesses.push_back(before == nullptr ? "a release before " + after->label
                                        : fmt::format("a release between {} and {}", before->label,
                                                      after->label));
  }
  if (guesses.empty()) {
    return fmt::format("unknown, since no release of GraphDef version {} loads the graph", version);
  }
  return fmt::format("probably {} (GraphDef version {})", Join(guesses, " or "), version);
}

}  // namespace

Survey::Survey(VerdictSource& judge, Targets& targets, Assessment& asked)
    : judge_(judge), targets_(targets), asked_(asked) {
  for (TargetVerdict& judged : asked.verdicts) {
    if (asked.is_survey || !judged.Passes()) continue;
    const TargetVerdict* surveyed = SecondOpinionOn(judged);
    judged.is_doubtful = surveyed != nullptr && surveyed->is_doubtful;
  }
}

const Assessment& Survey::Get() {
  if (asked_.is_survey) return asked_;
  if (assessment_) return *assessment_;
  const Target& first = *asked_.verdicts.front().target;
  const auto all_share = [&](auto member) {
    return std::ranges::all_of(asked_.verdicts, [&](const TargetVerdict& judged) {
      return judged.target->*member == first.*member;
    });
  };
  Target shared{.is_release = first.is_release, .device = first.device};
  if (all_share(&Target::loader)) shared.loader = first.loader;
  if (all_share(&Target::lacks_python)) shared.lacks_python = first.lacks_python;
  if (all_share(&Target::packages)) shared.packages = first.packages;
  if (all_share(&Target::registries)) shared.registries = first.registries;
  for (const Release& release : targets_.releases()) {
    if (first.is_lite && release.lite.Exists() != Support::kYes) continue;
    releases_.emplace_back(targets_.OnRelease(release, shared)).is_lite = first.is_lite;
  }
  return assessment_.emplace(Assess(judge_, releases_, true));
}

const TargetVerdict* Survey::SecondOpinionOn(const TargetVerdict& judged) {
  const Target& target = *judged.target;
  // A verdict about a TFLite file says itself whether it is undecided.
  if (target.is_lite) return nullptr;
  if (!target.is_bundled || (target.ListsCpuKernels() && judged.verdict.unchecked.empty()))
    return nullptr;
  return &*std::ranges::find(Get().verdicts, target.release,
                             [](const TargetVerdict& other) { return other.target->release; });
}

std::string DescribeProducer(ModelJudge& judge, Targets& targets) {
  std::set<std::string> producers;
  std::set<int> guessed;
  for (const ModelJudge::JudgedGraph& judged : judge.graphs()) {
    const Graph& graph = judged.index.graph();
    const int version = graph.versions.producer();
    if (!graph.tensorflow_version.empty()) {
      producers.insert(
          fmt::format("TensorFlow {} (GraphDef version {})", graph.tensorflow_version, version));
    } else if (guessed.insert(version).second) {
      producers.insert(GuessProducer(version, judge, targets));
    }
  }
  return JoinWithAnd({producers.begin(), producers.end()});
}

}  // namespace opcompat
