#include "source/internal_ops.h"

#include <fmt/format.h>

#include <functional>

#include "base/name_list.h"
#include "compat/rules.h"
#include "extract/source_tree.h"
#include "registry/op_def.h"
#include "source/file_tree.h"

namespace opcompat {
namespace {

bool IsFromCpp(const OpEntry& op) { return IsCppFile(op.location.path); }

// Only the folder's own name, since each side may be another revision or another checkout.
std::string FolderNameOf(const OpEntry& op) {
  const std::string& path = op.location.path;
  return FileNameOf(ParentOf(path.substr(path.rfind(':') + 1)));
}

template <typename Item, typename FindingOf>
void EraseOmittedOps(const Registry& before, const Registry& after, std::vector<Item>& items,
                     const FindingOf& finding_of, std::vector<std::string>& notes) {
  const OmittedInternalOps omitted_before(before), omitted_after(after);
  std::vector<std::string> names;
  std::erase_if(items, [&](const Item& item) {
    const Finding& finding = std::invoke(finding_of, item);
    const bool is_removal = finding.rule == &kOpRemoved;
    if (!is_removal && finding.rule != &kOpAdded && finding.rule != &kOpSucceeded) return false;
    const OpEntry* op = (is_removal ? before : after).Find(finding.op);
    if (op == nullptr || !(is_removal ? omitted_after : omitted_before).Contains(*op)) return false;
    names.push_back(finding.op);
    return true;
  });
  if (!names.empty()) notes.push_back(DescribeOmittedInternalOps(names));
}

}  // namespace

OmittedInternalOps::OmittedInternalOps(const Registry& registry) : registry_(registry) {
  bool lists_internal_op = false;
  for (const OpEntry& op : registry.ops()) {
    if (IsFromCpp(op)) {
      cpp_folders_.insert(FolderNameOf(op));
    } else {
      has_list_without_internal_ops_ = true;
      lists_internal_op = lists_internal_op || IsInternalName(op.name());
    }
  }
  if (lists_internal_op) has_list_without_internal_ops_ = false;
  const auto lists = [&](std::string_view name) {
    return registry.Find(name) != nullptr && !IsFromCpp(*registry.Find(name));
  };
  has_list_of_tensorflow_ = lists("Const") && lists("NoOp");
}

bool OmittedInternalOps::Contains(const OpEntry& op) const {
  if (!IsInternalName(op.name()) || !has_list_without_internal_ops_ ||
      registry_.Find(op.name()) != nullptr)
    return false;
  // Between two lists of a custom-op library, the loss of the only internal op is a real removal.
  return IsFromCpp(op) ? !cpp_folders_.contains(FolderNameOf(op)) : has_list_of_tensorflow_;
}

void ExcuseInternalOps(const Registry& before, const Registry& after, Findings& findings,
                       std::vector<std::string>& notes) {
  EraseOmittedOps(before, after, findings, std::identity(), notes);
}

void ExcuseInternalOps(const Registry& before, const Registry& after, std::vector<Change>& changes,
                       std::vector<std::string>& notes) {
  EraseOmittedOps(before, after, changes, &Change::finding, notes);
}

std::string DescribeOmittedInternalOps(const std::vector<std::string>& names) {
  return fmt::format("Not compared, since one side leaves out internal ops: {}.",
                     JoinFirstFew(names, 4));
}

}  // namespace opcompat
