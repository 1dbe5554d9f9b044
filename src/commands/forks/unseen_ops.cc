#include "commands/forks/unseen_ops.h"

#include <set>
#include <utility>

#include "compat/three_way/fork_rules.h"
#include "extract/source_tree.h"
#include "source/internal_ops.h"

namespace opcompat {
namespace {

// Tells why one side lacks an op that another side has.
class Absences {
 public:
  Absences(const ForkSide& side, Sources& sources)
      : side_(side), sources_(sources), internal_(side.ops) {}

  bool IsByDesign(const OpEntry& op, const ForkSide& other) const {
    if (internal_.Contains(op)) return true;
    const bool is_from_cpp = IsCppFile(op.location.path);
    const bool is_from_build = other.has_build && !is_from_cpp;
    if (side_.has_build) {
      const bool has_python = side_.release != nullptr && side_.release->HasPythonPackage();
      return !has_python &&
             sources_.releases().NewestMeasured().python_only_ops.contains(op.name());
    }
    const bool is_same_kind = !is_from_build && is_from_cpp == HasCpp();
    return !is_same_kind && IsRegisteredOutsideCore(op.name());
  }

  // C++ is usually a part of a tree, from which an op can move to another part. And the packages of
  // TensorFlow 1 have ops from contrib/, which no ops.pbtxt lists.
  bool IsUncertain(const OpEntry& op, const ForkSide& other) const {
    if (side_.has_build) return false;
    if (other.has_build && !IsCppFile(op.location.path))
      return HasCpp() ||
             (other.release != nullptr && other.release->release->version.starts_with("1."));
    return side_.list_beside_cpp && side_.list_beside_cpp->Find(op.name()) != nullptr;
  }

 private:
  bool HasCpp() const { return side_.ops.unread() != nullptr; }

  // The newest release is derived from its ops.pbtxt, so what it had to assume is what that file
  // and the C++ beside it leave out: XLA's and DTensor's ops, and a few others.
  bool IsRegisteredOutsideCore(const std::string& op) const {
    const Catalog& releases = sources_.releases();
    return releases.all().back().assumed_ops.contains(op) ||
           releases.NewestMeasured().python_only_ops.contains(op);
  }

  const ForkSide& side_;
  Sources& sources_;
  OmittedInternalOps internal_;
};

Registry WithoutOps(const Registry& registry, const std::set<std::string>& names) {
  std::vector<OpEntry> ops = registry.ops();
  ops.insert(ops.end(), registry.duplicates().begin(), registry.duplicates().end());
  std::erase_if(ops, [&](const OpEntry& op) { return names.contains(op.name()); });
  return {registry.label(), std::move(ops), registry.unread()};
}

}  // namespace

UnseenOps SetAsideUnseenOps(const Versions<ForkSide*>& sides, Sources& sources) {
  UnseenOps unseen;
  std::set<std::string> names;
  const auto look_for_ops = [&](const ForkSide& having, const ForkSide* lacking) {
    if (lacking == nullptr) return;
    const Absences absences(*lacking, sources);
    for (const OpEntry& op : having.ops.ops()) {
      if (lacking->ops.Find(op.name()) != nullptr || names.contains(op.name())) continue;
      if (absences.IsByDesign(op, having)) {
        unseen.by_design.push_back(op.name());
      } else if (absences.IsUncertain(op, having)) {
        unseen.findings.push_back(MakeFinding(
            kForkOpUnseen, op.name(), "",
            "not compared, since this source lacks it and may be partial", {lacking->ops.label()}));
      } else {
        continue;
      }
      names.insert(op.name());
    }
  };
  look_for_ops(*sides.base, sides.ours);
  look_for_ops(*sides.ours, sides.base);
  look_for_ops(*sides.ours, sides.theirs);
  // The answer counts them anyway.
  constexpr std::size_t kMostShown = 8;
  for (Finding& finding : unseen.findings) finding.is_minor = unseen.findings.size() > kMostShown;
  for (ForkSide* side : {sides.base, sides.ours, sides.theirs}) {
    if (side != nullptr && !names.empty()) side->ops = WithoutOps(side->ops, names);
  }
  return unseen;
}

}  // namespace opcompat
