#include "model/summary/answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>
#include <tuple>

#include "base/text.h"
#include "model/model_rules.h"

namespace opcompat {
namespace {

using Verdicts = std::span<const TargetVerdict>;
using FaultEntry = std::pair<const ModelFault, FaultImpact>;

std::string MinorVersionOf(const TargetVerdict& judged) {
  return MinorVersionText(judged.target->release->number);
}

std::string_view PlaceOf(const FaultImpact& impact) {
  const bool is_in_function = !impact.nodes.function.empty();
  if (impact.nodes.count == 0 || impact.purpose == Purpose::kSignature) return "";
  if (impact.purpose == Purpose::kInitializer) return " in the initializer";
  if (impact.purpose == Purpose::kSave) {
    return is_in_function ? " in the save function" : " in the save op";
  }
  if (impact.purpose == Purpose::kRestore) {
    return is_in_function ? " in the restore function" : " in the restore op";
  }
  return is_in_function ? " in a function that no signature calls" : " in a node that never runs";
}

// Returns the words that follow "because of".
std::string CauseOf(const FaultEntry& entry) {
  const auto& [fault, impact] = entry;
  std::string cause = fault.cause;
  if (cause.empty()) {
    const bool is_about_attr = fault.rule == &kUnknownAttr || fault.rule == &kMissingAttr ||
                               fault.rule == &kAttrValue || fault.rule == &kDtypeNotAllowed;
    cause = is_about_attr      ? fmt::format("{}'s attr '{}'", fault.op, fault.subject)
            : fault.op.empty() ? fmt::format("the fault {}", fault.rule->id)
                               : fault.op;
  }
  return Abbreviate(cause, 2 * kLongestName).append(PlaceOf(impact));
}

std::size_t CountBlockers(const TargetVerdict& judged) {
  return std::ranges::count_if(judged.verdict.faults,
                               [](const FaultEntry& entry) { return entry.second.Blocks(); });
}

// Names the fault that matters most among those that stop the target, and counts the others.
std::string CausesOf(const TargetVerdict& judged) {
  const auto weight = [](const FaultEntry& entry) {
    const auto& [fault, impact] = entry;
    return std::tuple(impact.Blocks(), fault.explains_cause, fault.rule == &kUnknownOp,
                      impact.purpose, impact.effect);
  };
  const std::size_t others = CountBlockers(judged) - 1;
  return CauseOf(*std::ranges::max_element(judged.verdict.faults, {}, weight)) +
         (others == 0 ? "" : " and " + Count(others, "more fault"));
}

// Returns an attr that `judged` ignores and `better` does not, or null. `better` may be null.
const FaultEntry* FindIgnoredAttr(const TargetVerdict& judged, const TargetVerdict* better) {
  for (const FaultEntry& entry : judged.verdict.faults) {
    if (!IsIgnoredAttr(entry.first, entry.second)) continue;
    if (better == nullptr || !better->verdict.faults.contains(entry.first)) return &entry;
  }
  return nullptr;
}

// Returns what a pass depends on, such as "needs a GPU, because of CudnnRNN", after `lead`. Returns
// "" if it depends on nothing.
std::string ConditionsOf(Verdicts passing, const std::string& lead = ", but ") {
  std::vector<std::string> conditions;
  const TargetVerdict& neediest = *std::ranges::max_element(
      passing, {}, [](const TargetVerdict& judged) { return judged.verdict.need; });
  for (const FaultEntry& entry : neediest.verdict.faults) {
    if (entry.first.need == Need::kNothing || entry.first.need != neediest.verdict.need) continue;
    conditions.push_back(
        fmt::format("{}, because of {}", DescribeNeed(entry.first.need), CauseOf(entry)));
    break;
  }
  for (const TargetVerdict& judged : passing) {
    const FaultEntry* ignored = FindIgnoredAttr(judged, nullptr);
    if (ignored == nullptr) continue;
    conditions.push_back(
        fmt::format("may compute something else, because {} is ignored", CauseOf(*ignored)));
    break;
  }
  const auto has_effect = [&](Effect effect) {
    return std::ranges::any_of(passing, [&](const TargetVerdict& judged) {
      return std::ranges::any_of(judged.verdict.faults, [&](const FaultEntry& entry) {
        return entry.second.effect == effect && entry.first.need == Need::kNothing &&
               !IsIgnoredAttr(entry.first, entry.second);
      });
    });
  };
  if (has_effect(Effect::kRisky)) conditions.emplace_back("has warnings");
  if (has_effect(Effect::kUnchecked)) {
    conditions.emplace_back("was not fully checked");
  } else if (!passing.front().target->is_lite &&
             !std::ranges::all_of(passing, &Target::ListsCpuKernels, &TargetVerdict::target)) {
    conditions.emplace_back("was not checked for kernels");
  }
  return conditions.empty() ? "" : lead + Join(conditions, ", and ");
}

// Returns the newest run of releases that pass and ignore the fewest attrs. It is empty if none
// passes.
Verdicts NewestPassingRun(Verdicts all) {
  std::ptrdiff_t fewest = std::numeric_limits<std::ptrdiff_t>::max();
  for (const TargetVerdict& judged : all) {
    if (judged.Passes()) fewest = std::min(fewest, judged.CountIgnoredAttrs());
  }
  const auto is_best = [&](const TargetVerdict& judged) {
    return judged.Passes() && judged.CountIgnoredAttrs() == fewest;
  };
  const auto last = std::find_if(all.rbegin(), all.rend(), is_best);
  const auto first = std::find_if_not(last, all.rend(), is_best);
  return {first.base(), last.base()};
}

// Returns the nearest release in that direction that has a fault, passing over doubtful ones.
const TargetVerdict* NextFailing(Verdicts all, const TargetVerdict& from, int step) {
  for (std::ptrdiff_t at = &from - all.data(); at >= 0 && at < std::ssize(all); at += step) {
    if (!all[at].verdict.usable()) return &all[at];
  }
  return nullptr;
}

// Like NextFailing, but also stops at a release that ignores an attr which `from` does not.
const TargetVerdict* NextWorse(Verdicts all, const TargetVerdict& from, int step) {
  for (std::ptrdiff_t at = &from - all.data(); at >= 0 && at < std::ssize(all); at += step) {
    if (!all[at].verdict.usable() || FindIgnoredAttr(all[at], &from) != nullptr) return &all[at];
  }
  return nullptr;
}

// Of the releases that fail, returns the newest with the fewest faults. It prefers measured ones.
const TargetVerdict& ClosestToPassing(Verdicts all) {
  return *std::ranges::min_element(all.rbegin(), all.rend(), {}, [](const TargetVerdict& judged) {
    return std::tuple(judged.verdict.usable(), !judged.target->ListsCpuKernels(),
                      CountBlockers(judged), judged.target->release->is_dated());
  });
}

// "Needs TensorFlow 2.10 or later".
std::string DescribeRange(Verdicts all, Verdicts run) {
  const std::string first = MinorVersionOf(run.front());
  const std::string last = MinorVersionOf(run.back());
  const bool is_open_above = NextWorse(all, run.back(), 1) == nullptr;
  const bool is_open_below = NextWorse(all, run.front(), -1) == nullptr;
  if (is_open_above && is_open_below) {
    return fmt::format("Should run on TensorFlow {} to {}", first, last);
  }
  if (is_open_above) return fmt::format("Needs TensorFlow {} or later", first);
  if (run.data() == all.data()) return fmt::format("Needs TensorFlow {} or earlier", last);
  return fmt::format("Needs TensorFlow {}", first == last ? first : first + " to " + last);
}

std::string DescribeFailure(const TargetVerdict& judged, const std::string& where) {
  const bool has_other_loader =
      !judged.target->loader && judged.verdict.stopped != LoaderSet::All();
  return fmt::format("Does not run on {}{}, because of {}.", where,
                     has_other_loader ? fmt::format(" except with the {} loader",
                                                    judged.verdict.stopped.Others().Describe("or"))
                                      : "",
                     CausesOf(judged));
}

std::string DescribeSurvey(Verdicts all) {
  const Verdicts run = NewestPassingRun(all);
  if (run.empty()) {
    const bool has_doubt = std::ranges::any_of(all, &TargetVerdict::is_doubtful);
    return DescribeFailure(ClosestToPassing(all),
                           has_doubt ? "any release that could be checked" : "any bundled release");
  }
  std::vector<std::string> causes;
  for (const int step : {-1, 1}) {
    const TargetVerdict& end = step < 0 ? run.front() : run.back();
    const TargetVerdict* worse = NextWorse(all, end, step);
    if (worse == nullptr) continue;
    if (!worse->verdict.usable()) {
      causes.push_back("of " + CausesOf(*worse));
    } else if (const FaultEntry* ignored = FindIgnoredAttr(*worse, &end)) {
      causes.push_back(
          fmt::format("of {}, which {} ignores", CauseOf(*ignored), MinorVersionOf(*worse)));
    }
  }
  // What the newest measured release needs is what a new deployment will need.
  const auto measured = std::find_if(run.rbegin(), run.rend(), [](const TargetVerdict& judged) {
    return !judged.target->release->is_dated();
  });
  const TargetVerdict& newest = measured == run.rend() ? run.back() : *measured;
  return fmt::format("{}{}{}{}.", DescribeRange(all, run), causes.empty() ? "" : ", because ",
                     Join(causes, ", and "),
                     ConditionsOf({&newest, 1}, causes.empty() ? ", but " : ". It "));
}

// For a release that passes although it was not fully checked, says what its neighbours suggest.
std::string DescribeDoubt(const TargetVerdict& judged, Survey& survey) {
  const Target& target = *judged.target;
  const TargetVerdict* surveyed = survey.SecondOpinionOn(judged);
  if (surveyed == nullptr) return "";
  const Verdicts all = survey.Get().verdicts;
  const TargetVerdict& same = *surveyed;
  if (same.verdict.need > judged.verdict.need) {
    return fmt::format(" On the releases next to {}, it {}.", target.label,
                       DescribeNeed(same.verdict.need));
  }
  if (!same.is_doubtful) return "";
  for (const int step : {-1, 1}) {
    const TargetVerdict* failing = NextFailing(all, same, step);
    if (failing == nullptr) continue;
    for (const FaultEntry& entry : failing->verdict.faults) {
      if (!entry.second.Blocks() || !same.CannotRuleOut(entry.first)) continue;
      return fmt::format(" It may fail on {} as it does on {}, because of {}.", target.label,
                         failing->target->label, CauseOf(entry));
    }
  }
  return "";
}

std::string StatusOf(const TargetVerdict& judged) {
  const ModelVerdict& verdict = judged.verdict;
  if (judged.is_doubtful) return "not checked";
  if (verdict.usable()) {
    std::vector<std::string> conditions;
    if (verdict.need != Need::kNothing) conditions.emplace_back(DescribeNeed(verdict.need));
    if (judged.CountIgnoredAttrs() > 0) conditions.emplace_back("ignores an attr");
    return conditions.empty() ? "yes" : Join(conditions, " and ");
  }
  if (judged.target->loader || verdict.stopped == LoaderSet::All()) return "no";
  return verdict.stopped.Others().Describe() + " only";
}

}  // namespace

std::string DescribeCause(const ModelFault& fault, const FaultImpact& impact) {
  return CauseOf({fault, impact});
}

std::string_view DescribeNeed(Need need) {
  if (need == Need::kNothing) return "";
  if (need == Need::kFlexDelegate) return "needs the Flex delegate";
  if (need == Need::kPython) return "needs Python";
  return need == Need::kGpu ? "needs a GPU" : "needs more than a CPU or a GPU";
}

std::string DescribeAnswer(const Assessment& assessment, Survey& survey) {
  if (assessment.is_survey) return DescribeSurvey(assessment.verdicts);
  std::vector<const Target*> failing, doubtful;
  const TargetVerdict* last_failing = nullptr;
  for (const TargetVerdict& judged : assessment.verdicts) {
    if (judged.is_doubtful) doubtful.push_back(judged.target);
    if (judged.verdict.usable()) continue;
    failing.push_back(judged.target);
    last_failing = &judged;
  }
  if (last_failing == nullptr) {
    std::string answer =
        doubtful.empty() ? fmt::format("Should run on {}{}.", DescribeTargets(assessment.Passing()),
                                       ConditionsOf(assessment.verdicts))
                         : fmt::format("Could not be checked on {}.", DescribeTargets(doubtful));
    for (const TargetVerdict& judged : assessment.verdicts) answer += DescribeDoubt(judged, survey);
    return answer;
  }
  // The cause and the loaders are those of one target, so the others are named apart.
  failing.pop_back();
  std::string answer = DescribeFailure(*last_failing, last_failing->target->label);
  if (!failing.empty()) answer += fmt::format(" It also fails on {}.", DescribeTargets(failing));
  const bool is_broken = std::ranges::any_of(assessment.faults, [](const AssessedFault& assessed) {
    return assessed.fault.is_broken_model && assessed.impact.Blocks();
  });
  if (is_broken || !last_failing->target->is_release) return answer;
  const Verdicts all = survey.Get().verdicts;
  const Verdicts run = NewestPassingRun(all);
  return run.empty() ? answer : fmt::format("{} {}.", answer, DescribeRange(all, run));
}

std::string DescribeReleases(const Assessment& survey) {
  const Verdicts all = survey.verdicts;
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < all.size(); first = ++last) {
    const std::string status = StatusOf(all[first]);
    while (last + 1 < all.size() && StatusOf(all[last + 1]) == status) ++last;
    runs.push_back(fmt::format("{}{} {}", MinorVersionOf(all[first]),
                               first == last ? "" : "-" + MinorVersionOf(all[last]), status));
  }
  return Join(runs, " | ");
}

std::set<const Target*> DecidingTargets(const Assessment& survey) {
  const Verdicts all = survey.verdicts;
  std::set<const Target*> deciding;
  for (const TargetVerdict& judged : all) {
    if (!judged.Passes()) continue;
    deciding.insert(judged.target);
    for (const int step : {-1, 1}) {
      if (const auto* failing = NextFailing(all, judged, step)) deciding.insert(failing->target);
    }
  }
  if (deciding.empty()) deciding.insert(ClosestToPassing(all).target);
  return deciding;
}

}  // namespace opcompat
