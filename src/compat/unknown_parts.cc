#include "compat/unknown_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compat/op_change.h"
#include "compat/rules.h"
#include "registry/op_def.h"

namespace opcompat {

const Rule kSignatureUnchecked{
    .id = "signature-unchecked",
    .severity = Severity::kWarning,
    .why =
        "A dated release has the op or the attr, but its definition there is not known, or it "
        "changed at an unknown time between two measured releases. Such a part is never reported "
        "as missing or as broken.",
    .example = "DecodeWebP is new in 2.20, and only its name is known.",
    .fix = "Record the real build with `opcompat capture`, and compare with that file.",
};

namespace {

bool HasUnknownAttr(const OpEntry& op, const std::string& attr) {
  return op.unknown != nullptr && std::ranges::count(op.unknown->attrs, attr) > 0;
}

bool IsAttrOnlyNamed(const OpEntry& op, const std::string& attr) {
  return HasUnknownAttr(op, attr) && FindAttr(*op.def, attr) == nullptr;
}

bool HasAttrInAnyForm(const OpEntry& op, const std::string& attr) {
  return HasUnknownAttr(op, attr) || FindAttr(*op.def, attr) != nullptr;
}

// Returns true if `op` does not know the part that `change` is about. The flags of an op that has
// any unknown part count as unknown.
bool IsAboutUnknownPart(const Finding& change, const OpEntry& op, const OpEntry& other) {
  if (op.unknown == nullptr) return false;
  if (HasUnknownAttr(op, change.subject)) return true;
  // An attr that is known only by name may be the type of an arg.
  if (change.rule->args != RuleArgs::kNone)
    return op.unknown->signature || !op.unknown->attrs.empty();
  if (HasAttrInAnyForm(op, change.subject) || HasAttrInAnyForm(other, change.subject)) return false;
  return op.unknown->signature || change.rule->changelog.topic != ChangelogTopic::kDeprecations;
}

Finding UncheckedPart(const OpEntry& op, std::string subject, std::string message) {
  return MakeChange(kSignatureUnchecked, Breaks::kBoth, op.name(), std::move(subject),
                    std::move(message), op.location);
}

// Reports the attrs that `op` knows only by name, and that `other` lacks.
void AddNamedAttrs(const OpEntry& op, const OpEntry& other, std::string_view verb,
                   Findings& changes) {
  if (op.unknown == nullptr) return;
  for (const std::string& attr : op.unknown->attrs) {
    if (!IsAttrOnlyNamed(op, attr) || HasAttrInAnyForm(other, attr)) continue;
    changes.push_back(UncheckedPart(
        op, attr, fmt::format("attr '{}' was {}, and only its name is known", attr, verb)));
  }
}

}  // namespace

bool IsKnownOnlyByName(const OpEntry& op) {
  const pb::OpDef& def = *op.def;
  return op.unknown != nullptr && op.unknown->signature && def.input_arg().empty() &&
         def.output_arg().empty() && def.attr().empty();
}

bool IsExcludedOp(const OpEntry& op) { return IsKnownOnlyByName(op) && op.location.line > 0; }

bool HaveSameUnknownParts(const OpEntry& a, const OpEntry& b) {
  if (a.unknown == nullptr || b.unknown == nullptr) return a.unknown == b.unknown;
  return a.unknown->signature == b.unknown->signature && a.unknown->attrs == b.unknown->attrs;
}

Findings DoubtUnknownParts(const OpEntry& before, const OpEntry& after, Findings changes) {
  if (IsKnownOnlyByName(before) || IsKnownOnlyByName(after)) {
    if (changes.empty()) return {};
    const OpEntry& named = IsKnownOnlyByName(after) ? after : before;
    Finding finding = UncheckedPart(
        after, "", fmt::format("not compared, since {} knows only its name", named.location.path));
    if (IsExcludedOp(named)) {
      finding.message = "not compared, since it is excluded by name on one side";
      finding.fix = "Make the registration readable, or judge each change to it yourself.";
    }
    return {finding};
  }
  for (Finding& change : changes) {
    const bool is_unknown_after = IsAboutUnknownPart(change, after, before);
    if (!is_unknown_after && !IsAboutUnknownPart(change, before, after)) continue;
    const OpEntry& unsure = is_unknown_after ? after : before;
    const bool was_info = change.severity == Severity::kInfo;
    change = UncheckedPart(
        after, change.subject,
        IsAttrOnlyNamed(unsure, change.subject)
            ? fmt::format("attr '{}' was not compared, since {} knows only its name",
                          change.subject, unsure.location.path)
            : fmt::format("not certain for {}: {}", unsure.location.path, change.message));
    if (was_info) change.severity = Severity::kInfo;
  }
  AddNamedAttrs(after, before, "added", changes);
  AddNamedAttrs(before, after, "removed", changes);
  return changes;
}

}  // namespace opcompat
