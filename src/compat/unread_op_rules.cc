#include "compat/unread_op_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "compat/compare_registries.h"
#include "compat/hidden_op_changes.h"
#include "compat/rules.h"
#include "registry/unread_ops.h"

namespace opcompat {

constexpr Rule kRegistrationUnchecked{
    .id = "registration-unchecked",
    .severity = Severity::kWarning,
    .why =
        "The op is not among those that were read from C++, but that C++ also registers ops "
        "through OpRegistry itself. The op may come from there, or it may have been removed.",
    .example =
        "The history has LoadTPUEmbeddingADAMParameters, which a loop registers with "
        "OpRegistry::Global()->Register.",
    .fix = "Register it with REGISTER_OP, or check the built library instead.",
};

constexpr Rule kHiddenOpChanged{
    .id = "hidden-op-changed",
    .severity = Severity::kWarning,
    .why =
        "A registration changed in a branch of an #if that was not taken, because its macro is not "
        "defined, or in code that registers ops through OpRegistry itself. A build that has that "
        "code may break saved graphs. A change that is known to be harmless is an info.",
    .example = "An op inside `#if HAVE_NCCL` stops allowing double, and HAVE_NCCL is not defined.",
    .fix =
        "If your build defines the macro, define it here too, with -D or the config's [cpp] "
        "define, and the change is judged like any other.",
};

RuleList UnreadOpRules() {
  static constexpr std::array kRules{&kRegistrationUnchecked, &kHiddenOpChanged};
  return kRules;
}

namespace {

bool HasDirectRegistration(const Registry* registry, const std::string& fingerprint) {
  return registry != nullptr && registry->unread() != nullptr &&
         std::ranges::count(registry->unread()->direct, fingerprint,
                            &DirectRegistration::fingerprint) > 0;
}

const DirectRegistration* FindPossibleSource(const std::string& op, const Registry* before,
                                             const Registry& after) {
  for (const DirectRegistration& direct : after.unread()->direct) {
    const auto matches = [&](const std::string& glob) { return GlobMatches(glob, op); };
    if (std::ranges::any_of(direct.names, matches) &&
        !HasDirectRegistration(before, direct.fingerprint))
      return &direct;
  }
  return nullptr;
}

}  // namespace

void DoubtRemovals(Findings& findings, const Registry* before, const Registry& after) {
  if (after.unread() == nullptr) return;
  for (Finding& finding : findings) {
    if (finding.rule != &kOpRemoved) continue;
    const DirectRegistration* direct = FindPossibleSource(finding.op, before, after);
    if (direct == nullptr) continue;
    finding =
        MakeFinding(kRegistrationUnchecked, finding.op, "",
                    "not checked: it was not read, but may be registered here", direct->location);
    finding.cause = finding.message;
  }
}

void ConfirmRemovals(Findings& findings, const Registry& before, const Registry& after) {
  for (Finding& finding : findings) {
    const OpEntry* op = finding.rule == &kRegistrationUnchecked ? before.Find(finding.op) : nullptr;
    if (op != nullptr && FindPossibleSource(finding.op, &before, after) == nullptr)
      finding = DiffRegistries(Registry("", {*op}), Registry()).at(0);
  }
}

Findings DiffUnreadOps(const Registry& before, const Registry& after) {
  if (before.unread() == nullptr || after.unread() == nullptr) return {};
  Findings findings = DiffHiddenOps(before, after);
  const auto add_missing_from = [&](const Registry& other, const Registry& side, const char* verb) {
    const std::size_t count = findings.size();
    for (const DirectRegistration& direct : side.unread()->direct) {
      if (HasDirectRegistration(&other, direct.fingerprint)) continue;
      findings.push_back(
          MakeFinding(kHiddenOpChanged, "", "OpRegistry",
                      fmt::format("code that registers ops directly {}, and cannot be read", verb),
                      direct.location));
      findings.back().fix = kRegistrationUnchecked.fix;
    }
    return findings.size() > count;
  };
  if (!add_missing_from(before, after, "is new or changed"))
    add_missing_from(after, before, "was removed");
  return findings;
}

}  // namespace opcompat
