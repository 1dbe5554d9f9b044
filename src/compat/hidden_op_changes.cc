#include "compat/hidden_op_changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "compat/compare_registries.h"
#include "compat/unread_op_rules.h"
#include "registry/op_def.h"
#include "registry/unread_ops.h"

namespace opcompat {
namespace {

// "with -D A -D B".
std::string DescribeBuild(const HiddenOp& op) {
  if (op.defines.empty()) return "with a header that was not found";
  return "with -D " + Join(op.defines, " -D ");
}

bool IsKnown(const HiddenOp& op) { return op.entry || op.is_absent; }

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
      const bool is_equal =
          op->entry && other.entry
              ? SameSignature(*op->entry->def, *other.entry->def)
              : op->fingerprint == other.fingerprint && op->is_absent == other.is_absent;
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
      if (IsKnown(op) && (twin == nullptr || IsKnown(*twin))) {
        AddChanges(op, DiffOneOp(old_.EntryFor(op), op.entry ? &*op.entry : nullptr));
      } else if (twin == nullptr || twin->fingerprint != op.fingerprint) {
        AddUnreadable(op);
      }
    }
    for (const HiddenOp& op : before_.unread()->hidden) {
      if (op.is_absent || new_.Twin(op) != nullptr) continue;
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
    findings_.back().cause = "a hidden registration that cannot be read may have changed";
  }

  const Registry &before_, &after_;
  OpVersions old_, new_;
  std::set<std::pair<std::string, std::string>> said_;
  Findings findings_;
};

}  // namespace

Findings DiffHiddenOps(const Registry& before, const Registry& after) {
  return HiddenDiff(before, after).Run();
}

}  // namespace opcompat
