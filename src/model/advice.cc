#include "model/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.h"
#include "model/model_rules.h"
#include "model/node.h"
#include "registry/kernel_rules.h"
#include "registry/successor.h"

namespace opcompat {
namespace {

// The op of the target to write instead, or null.
const OpEntry* FindReplacement(const ModelFault& fault, const Registry& ops) {
  if (fault.rule == &kDeprecatedOp) {
    const OpEntry* op = ops.Find(fault.op);
    return op == nullptr ? nullptr : FindSuccessor(*op, ops);
  }
  if (fault.rule != &kUnknownOp) return nullptr;
  const OpEntry* next = FindNextVersion(fault.op, ops);
  const OpEntry* other = next != nullptr ? next : FindPredecessor(fault.op, ops);
  return other == nullptr || other->def->has_deprecation() ? nullptr : other;
}

// The ways out that do not change the runtime's release.
std::vector<std::string> WaysToMend(const Hindrance& hindrance, bool is_in_some_release) {
  const ModelFault& fault = hindrance.fault;
  const Target& last = *hindrance.targets.back();
  std::vector<std::string> ways;
  if (!fault.workaround.empty()) ways.push_back(fault.workaround);
  if (fault.rule == &kUnknownOp && !is_in_some_release) {
    ways.push_back(fmt::format(
        "load the library that registers it before the model; to check that too, give --against {}",
        ShellQuote(last.label + "+OPS")));
  } else if (const OpEntry* op = FindReplacement(fault, *last.registries.front())) {
    ways.push_back(fmt::format("export the model with {} instead", op->name()));
  }

  return ways;
}

}  // namespace

void Adviser::JudgeEveryRelease() {
  const std::set<std::string> ops = judge_.model().Ops();
  for (const Release& release : targets_.releases()) {
    releases_.push_back(targets_.Load(release.Label()));
    targets_.AddKernels(ops, releases_.back());
    const ModelVerdict& verdict = verdicts_.emplace_back(judge_.Against(releases_.back()));
    BlockingRules& blocking = blocking_rules_.emplace_back();
    for (const auto& [fault, obstacle] : verdict.obstacles) {
      if (obstacle.Blocks()) blocking[{fault.op, fault.subject}].insert(fault.rule);
    }
  }
}

std::vector<const Target*> Adviser::ReleasesThatAccept(const ModelFault& fault) {
  if (releases_.empty()) JudgeEveryRelease();
  const bool is_about_op = !fault.op.empty() && !IsInternalName(fault.op);
  std::vector<const Target*> accepting;
  for (std::size_t index = 0; index < releases_.size(); ++index) {
    const Target& release = releases_[index];
    if (verdicts_[index].obstacles.contains(fault)) continue;
    // A release is no help if it lacks the op, or rejects the same attr for another reason.
    if (is_about_op && release.FindOp(fault.op) == nullptr) continue;
    const auto rules = blocking_rules_[index].find({fault.op, fault.subject});
    if (rules != blocking_rules_[index].end() && rules->second != std::set{fault.rule}) continue;
    if (fault.rule != &kKernelMissing || release.kernels) accepting.push_back(&release);
  }
  return accepting;
}

Advice Adviser::For(const Hindrance& hindrance) {
  const ModelFault& fault = hindrance.fault;
  if (hindrance.obstacle.effect == Effect::kUnchecked || fault.is_broken_model) return {};
  const std::vector<const Target*> accepting = ReleasesThatAccept(fault);
  std::vector<std::string> ways = WaysToMend(hindrance, !accepting.empty());
  const Release* newest_failing = nullptr;
  for (const Target* target : hindrance.targets) {
    if (target->is_bundled && (newest_failing == nullptr || target->release > newest_failing)) {
      newest_failing = target->release;
    }
  }
  const auto upgrade = std::ranges::find_if(accepting, [&](const Target* release) {
    return newest_failing != nullptr && release->release > newest_failing;
  });
  Advice advice;
  if (upgrade != accepting.end()) {
    advice.first_accepted = (*upgrade)->label;
    ways.insert(ways.begin(),
                fmt::format("upgrade to {}, the {} release that accepts it", advice.first_accepted,
                            upgrade == accepting.begin() ? "first" : "next"));
    const auto lenient =
        std::ranges::find(targets_.releases(), true, &Release::ignores_unknown_attrs);
    if (fault.rule == &kUnknownAttr && hindrance.obstacle.Blocks() &&
        lenient != targets_.releases().end() && &*lenient < (*upgrade)->release) {
      ways.front() += fmt::format(" (from {} the attr is ignored)", lenient->Label());
    }
  } else if (!accepting.empty()) {
    advice.first_accepted = accepting.front()->label;
    std::vector<const Target*> usable = accepting;
    std::erase_if(usable, [&](const Target* release) {
      return !verdicts_[release - releases_.data()].usable;
    });
    if (!usable.empty())
      ways.push_back(fmt::format("use a release that accepts it: {}", DescribeTargets(usable)));
  }
  if (ways.empty()) return advice;
  advice.fix = Join(ways, ", or ") + ".";
  advice.fix[0] = static_cast<char>(std::toupper(advice.fix[0]));
  return advice;
}

}  // namespace opcompat
