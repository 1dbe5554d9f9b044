#include "model/summary/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "graph/node_def.h"
#include "model/model_rules.h"
#include "model/op_packages.h"
#include "registry/successor.h"

namespace opcompat {
namespace {

using Remedies = std::vector<std::string>;

// Returns the op of `target` that the model should use instead, or null.
const OpEntry* FindReplacement(const ModelFault& fault, const Target& target) {
  if (fault.rule != &kDeprecatedOp && fault.rule != &kUnknownOp) return nullptr;
  const Registry& ops = target.OwnOps();
  if (fault.rule == &kDeprecatedOp) {
    const OpEntry* op = ops.Find(fault.op);
    return op == nullptr ? nullptr : FindSuccessor(*op, ops);
  }
  const OpEntry* next = FindNextVersion(fault.op, ops);
  const OpEntry* other = next != nullptr ? next : FindPredecessor(fault.op, ops);
  return other == nullptr || other->def->has_deprecation() ? nullptr : other;
}

// For an op that no release has.
Remedies RemediesForCustomOp(const std::string& op, const std::vector<const Target*>& targets) {
  const Target& target = *targets.back();
  Remedies remedies;
  if (const std::string twin = FindAddonsTwin(op, target); !twin.empty()) {
    const OpPackage* package = target.FindOp(twin) == nullptr ? FindPackageOf(twin) : nullptr;
    remedies.push_back(fmt::format("export the model with its twin {}, which {} has", twin,
                                   package == nullptr ? "the runtime" : package->name));
  }
  const OpPackage* package = FindPackageOf(op);
  remedies.push_back(fmt::format(
      "{} before the model; to check that too, give {}",
      package == nullptr ? "load the library that registers it"
                         : fmt::format("install {}, and import {} or load its library",
                                       package->name, package->module),
      targets.size() > 1 ? "--with OPS" : "--against " + ShellQuote(target.label + "+OPS")));
  return remedies;
}

// Returns the remedies that need no other release.
Remedies WorkaroundsFor(const AssessedFault& assessed, bool is_in_some_release) {
  const ModelFault& fault = assessed.fault;
  const Target& last = *assessed.targets.back();
  if (fault.rule == &kUnknownOp && !is_in_some_release)
    return RemediesForCustomOp(fault.op, assessed.targets);
  Remedies remedies;
  if (!fault.workaround.empty()) remedies.push_back(fault.workaround);
  if (const OpEntry* op = FindReplacement(fault, last)) {
    remedies.push_back(fmt::format("export the model with {} instead", op->name()));
  }
  return remedies;
}

// A release is no help if it lacks the op, or fails on the same attr or kernel in another way.
bool Accepts(const TargetVerdict& release, const ModelFault& fault) {
  const auto& faults = release.verdict.faults;
  if (faults.contains(fault) || release.CannotRuleOut(fault)) return false;
  if (release.target->is_lite && !fault.depends_on_ops) {
    // An interpreter that does not open the file has not shown that it runs the node.
    if (fault.stage == Stage::kRun && !release.verdict.loads) return false;
  } else if (!fault.op.empty() && !IsInternalName(fault.op) && !release.target->FindOp(fault.op)) {
    return false;
  }
  for (auto own = faults.lower_bound({.op = fault.op});
       own != faults.end() && own->first.op == fault.op; ++own) {
    const bool is_same_part = own->first.subject == fault.subject && own->first.rule != fault.rule;
    if (is_same_part && own->second.Blocks()) return false;
    if (IsAboutKernel(fault) && IsAboutKernel(own->first) &&
        (is_same_part || own->first.subject.empty())) {
      return false;
    }
  }
  return true;
}

const Release* NewestRelease(const std::vector<const Target*>& targets) {
  const Release* newest = nullptr;
  for (const Target* target : targets) {
    if (target->is_release && (newest == nullptr || target->release->number > newest->number)) {
      newest = target->release;
    }
  }
  return newest;
}

// Returns " (from tf:2.6.0 the attr is ignored)" if a release before `upgrade` does that.
std::string NoteOnIgnoredAttr(const Release& upgrade, const Assessment& releases) {
  for (const TargetVerdict& judged : releases.verdicts) {
    const Release& release = *judged.target->release;
    if (release.ignores_unknown_attrs && release.number < upgrade.number) {
      return fmt::format(" (from {} the attr is ignored)", release.label);
    }
  }
  return "";
}

std::string AsSentence(const Remedies& remedies) {
  if (remedies.empty()) return "";
  std::string sentence = Join(remedies, ", or ") + ".";
  sentence[0] = static_cast<char>(std::toupper(sentence[0]));
  return sentence;
}

}  // namespace

Advice Advise(const AssessedFault& assessed, Survey& survey) {
  const ModelFault& fault = assessed.fault;
  if (assessed.impact.effect == Effect::kUnchecked) return {};
  if (fault.is_broken_model) return {.fix = AsSentence(WorkaroundsFor(assessed, true))};
  std::vector<const Target*> accepting, usable;
  for (const TargetVerdict& release : survey.Get().verdicts) {
    if (!Accepts(release, fault)) continue;
    accepting.push_back(release.target);
    if (release.Passes() && release.CountIgnoredAttrs() == 0) usable.push_back(release.target);
  }
  Remedies remedies = WorkaroundsFor(assessed, !accepting.empty());
  const Release* newest_failing = NewestRelease(assessed.targets);
  const auto upgrade = std::ranges::find_if(accepting, [&](const Target* target) {
    return newest_failing != nullptr && target->release->number > newest_failing->number;
  });
  Advice advice;
  if (upgrade != accepting.end()) {
    const Release& release = *(*upgrade)->release;
    advice.first_accepted = release.label;
    const bool can_be_ignored =
        fault.rule == &kUnknownAttr && assessed.impact.Blocks() && !fault.is_needed_to_run;
    remedies.insert(remedies.begin(),
                    fmt::format("upgrade to {}, the {} release that accepts it{}", release.label,
                                upgrade == accepting.begin() ? "first" : "next",
                                can_be_ignored ? NoteOnIgnoredAttr(release, survey.Get()) : ""));
  } else if (!accepting.empty()) {
    advice.first_accepted = accepting.front()->release->label;
    if (!usable.empty()) {
      remedies.push_back(fmt::format("use a release that accepts it: {}", DescribeTargets(usable)));
    }
  }
  advice.fix = AsSentence(remedies);
  return advice;
}

}  // namespace opcompat
