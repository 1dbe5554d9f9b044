#include "compat/unread_op_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.h"
#include "compat/compare_registries.h"
#include "compat/op_change.h"
#include "compat/rules.h"
#include "registry/op_def.h"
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

bool HasDirectCode(const Registry* registry, const std::string& code) {
  return registry != nullptr && registry->unread() != nullptr &&
         std::ranges::count(registry->unread()->direct, code, &DirectRegistration::code) > 0;
}

const DirectRegistration* FindPossibleSource(const std::string& op, const Registry* before,
                                             const Registry& after) {
  for (const DirectRegistration& direct : after.unread()->direct) {
    const auto matches = [&](const std::string& glob) { return GlobMatches(glob, op); };
    if (std::ranges::any_of(direct.names, matches) && !HasDirectCode(before, direct.code))
      return &direct;
  }
  return nullptr;
}

// "with -D A -D B".
std::string DescribeBuild(const HiddenOp& op) {
  if (op.defines.empty()) return "with a header that was not found";
  return "with -D " + Join(op.defines, " -D ");
}

Findings DiffOneOp(const OpEntry* before, const OpEntry* after) {
  const auto alone = [](const OpEntry* op) {
    return op == nullptr ? Registry() : Registry("", {*op});
  };
  return DiffRegistries(alone(before), alone(after));
}

// The hidden and the visible versions of the ops of one source.
class OpVersions {
 public:
  explicit OpVersions(const Registry& registry) : visible_(registry) {
    for (const HiddenOp& op : registry.unread()->hidden) hidden_[op.name].push_back(&op);
  }

  // The hidden version for the same build as `other`, or else one that is equal to it.
  const HiddenOp* Twin(const HiddenOp& other) const {
    const auto named = hidden_.find(other.name);
    if (named == hidden_.end()) return nullptr;
    const HiddenOp* twin = nullptr;
    for (const HiddenOp* op : named->second) {
      const bool is_equal = op->entry && other.entry
                                ? SameSignature(*op->entry->def, *other.entry->def)
                                : op->code == other.code;
      if (is_equal && (op->defines == other.defines || twin == nullptr)) twin = op;
      if (op->defines == other.defines && is_equal) break;
      if (op->defines == other.defines) twin = op;
    }
    return twin;
  }

  // The version that the build of `other` most likely has, if it can be read.
  const OpEntry* EntryFor(const HiddenOp& other) const {
    if (const HiddenOp* twin = Twin(other)) return twin->entry ? &*twin->entry : nullptr;
    if (const OpEntry* op = visible_.Find(other.name)) return op;
    const auto named = hidden_.find(other.name);
    if (named == hidden_.end()) return nullptr;
    const std::optional<OpEntry>& first = named->second[0]->entry;
    return first ? &*first : nullptr;
  }

 private:
  const Registry& visible_;
  std::map<std::string, std::vector<const HiddenOp*>> hidden_;
};

class HiddenDiff {
 public:
  HiddenDiff(const Registry& before, const Registry& after)
      : before_(before), after_(after), old_(before), new_(after) {}

  Findings Run() {
    for (const HiddenOp& op : after_.unread()->hidden) {
      const HiddenOp* twin = old_.Twin(op);
      if (op.entry && (twin == nullptr || twin->entry)) {
        AddChanges(op, DiffOneOp(old_.EntryFor(op), &*op.entry));
      } else if (twin == nullptr || twin->code != op.code) {
        AddUnreadable(op);
      }
    }
    for (const HiddenOp& op : before_.unread()->hidden) {
      if (new_.Twin(op) != nullptr) continue;
      if (op.entry) AddChanges(op, DiffOneOp(&*op.entry, new_.EntryFor(op)));
      if (!op.entry && after_.Find(op.name) == nullptr) AddUnreadable(op);
    }
    return std::move(findings_);
  }

 private:
  void AddChanges(const HiddenOp& op, Findings changes) {
    // A change that the visible op has too is reported there.
    const Findings visible = DiffOneOp(before_.Find(op.visible_name), after_.Find(op.visible_name));
    for (Finding& change : changes) {
      const auto is_same = [&](const Finding& other) { return other.message == change.message; };
      if (std::ranges::any_of(visible, is_same) || !said_.emplace(op.name, change.message).second)
        continue;
      change.rule = &kHiddenOpChanged;
      change.severity = std::min(change.severity, Severity::kWarning);
      change.message = fmt::format("{}: {}", DescribeBuild(op), change.message);
      change.fix.clear();
      change.cause.clear();
      findings_.push_back(std::move(change));
    }
  }

  void AddUnreadable(const HiddenOp& op) {
    if (!said_.emplace(op.name, DescribeBuild(op)).second) return;
    findings_.push_back(MakeFinding(
        kHiddenOpChanged, op.name, "",
        DescribeBuild(op) + ": a registration that cannot be read may have changed", op.location));
  }

  const Registry &before_, &after_;
  OpVersions old_, new_;
  std::set<std::pair<std::string, std::string>> said_;
  Findings findings_;
};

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
      finding = DiffOneOp(op, nullptr).at(0);
  }
}

Findings DiffUnreadOps(const Registry& before, const Registry& after) {
  if (before.unread() == nullptr || after.unread() == nullptr) return {};
  Findings findings = HiddenDiff(before, after).Run();
  const auto add_missing_from = [&](const Registry& other, const Registry& side, const char* verb) {
    const std::size_t count = findings.size();
    for (const DirectRegistration& direct : side.unread()->direct) {
      if (HasDirectCode(&other, direct.code)) continue;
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
