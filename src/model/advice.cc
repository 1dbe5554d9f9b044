#include "model/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.h"
#include "graph/node_def.h"
#include "model/model_rules.h"
#include "registry/kernel_rules.h"
#include "registry/successor.h"

namespace opcompat {
namespace {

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

// Returns the remedies that need no other release.
std::vector<std::string> WorkaroundsFor(const AssessedFault& assessed, bool is_in_some_release) {
  const ModelFault& fault = assessed.fault;
  const Target& last = *assessed.targets.back();
  std::vector<std::string> remedies;
  if (!fault.workaround.empty()) remedies.push_back(fault.workaround);
  if (fault.rule == &kUnknownOp && !is_in_some_release) {
    remedies.push_back(fmt::format(
        "load the library that registers it before the model; to check that too, give --against {}",
        ShellQuote(last.label + "+OPS")));
  } else if (const OpEntry* op = FindReplacement(fault, last)) {
    remedies.push_back(fmt::format("export the model with {} instead", op->name()));
  }

  return remedies;
}

}  // namespace

void Adviser::JudgeEveryRelease() {
  for (const Release& release : targets_.releases()) {
    releases_.push_back(targets_.Load(release.label));
    const ModelVerdict& verdict = verdicts_.emplace_back(judge_.Against(releases_.back()));
    BlockingRules& blocking = blocking_rules_.emplace_back();
    for (const auto& [fault, impact] : verdict.faults) {
      if (impact.Blocks()) blocking[{fault.op, fault.subject}].insert(fault.rule);
    }
  }
}

std::vector<const Target*> Adviser::ReleasesThatAccept(const ModelFault& fault) {
  if (releases_.empty()) JudgeEveryRelease();
  const bool is_about_op = !fault.op.empty() && !IsInternalName(fault.op);
  std::vector<const Target*> accepting;
  for (std::size_t index = 0; index < releases_.size(); ++index) {
    const Target& release = releases_[index];
    if (verdicts_[index].faults.contains(fault)) continue;
    // A release is no help if it lacks the op, or rejects the same attr for another reason.
    if (is_about_op && release.FindOp(fault.op) == nullptr) continue;
    const auto rules = blocking_rules_[index].find({fault.op, fault.subject});
    if (rules != blocking_rules_[index].end() && rules->second != std::set{fault.rule}) continue;
    if (fault.rule != &kKernelMissing || release.ListsCpuKernels()) accepting.push_back(&release);
  }
  return accepting;
}

Advice Adviser::For(const AssessedFault& assessed) {
  const ModelFault& fault = assessed.fault;
  if (assessed.impact.effect == Effect::kUnchecked || fault.is_broken_model) return {};
  const std::vector<const Target*> accepting = ReleasesThatAccept(fault);
  std::vector<std::string> remedies = WorkaroundsFor(assessed, !accepting.empty());
  const Release* newest_failing = nullptr;
  for (const Target* target : assessed.targets) {
    if (target->is_release &&
        (newest_failing == nullptr || target->release->number > newest_failing->number)) {
      newest_failing = target->release;
    }
  }
  const auto upgrade = std::ranges::find_if(accepting, [&](const Target* release) {
    return newest_failing != nullptr && release->release->number > newest_failing->number;
  });
  Advice advice;
  if (upgrade != accepting.end()) {
    advice.first_accepted = (*upgrade)->label;
    remedies.insert(remedies.begin(), fmt::format("upgrade to {}, the {} release that accepts it",
                                                  advice.first_accepted,
                                                  upgrade == accepting.begin() ? "first" : "next"));
    const auto first_to_ignore_attrs =
        std::ranges::find(targets_.releases(), true, &Release::ignores_unknown_attrs);
    if (fault.rule == &kUnknownAttr && assessed.impact.Blocks() &&
        first_to_ignore_attrs != targets_.releases().end() &&
        &*first_to_ignore_attrs < (*upgrade)->release) {
      remedies.front() +=
          fmt::format(" (from {} the attr is ignored)", first_to_ignore_attrs->label);
    }
  } else if (!accepting.empty()) {
    advice.first_accepted = accepting.front()->label;
    std::vector<const Target*> usable = accepting;
    std::erase_if(usable, [&](const Target* release) {
      return !verdicts_[release - releases_.data()].usable();
    });
    if (!usable.empty())
      remedies.push_back(fmt::format("use a release that accepts it: {}", DescribeTargets(usable)));
  }
  if (remedies.empty()) return advice;
  advice.fix = Join(remedies, ", or ") + ".";
  advice.fix[0] = static_cast<char>(std::toupper(advice.fix[0]));
  return advice;
}

}  // namespace opcompat
