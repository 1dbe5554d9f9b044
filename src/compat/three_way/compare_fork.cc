#include "compat/three_way/compare_fork.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "compat/compare_ops.h"
#include "compat/compare_registries.h"
#include "compat/rules.h"
#include "compat/three_way/fork_rules.h"
#include "compat/three_way/merge_op.h"
#include "compat/unknown_parts.h"
#include "compat/unread_op_rules.h"
#include "registry/op_def.h"
#include "registry/validity.h"

namespace opcompat {
namespace {

using FindingsByOp = std::map<std::string, Findings>;

FindingsByOp GroupFindingsByOp(Findings findings) {
  FindingsByOp by_op;
  for (Finding& finding : findings) by_op[finding.op].push_back(std::move(finding));
  return by_op;
}

bool IsRealChange(const Finding& change) {
  return !IsCosmeticChange(change) && !IsUncertainChange(change);
}

// Whether upstream's change does all that the fork's does.
bool CoversChange(const Finding& upstreams, const Finding& forks) {
  const auto has_value = [&](const std::string& value) {
    return std::ranges::count(upstreams.values, value) > 0;
  };
  return upstreams.rule == forks.rule && upstreams.subject == forks.subject &&
         (upstreams.message == forks.message ||
          (!forks.values.empty() && std::ranges::all_of(forks.values, has_value)));
}

bool IsPartOfCollision(const Finding& change, const Collision& collision) {
  if (collision.args != RuleArgs::kNone) return change.rule->args == collision.args;
  return collision.subject.empty() || collision.subject == change.subject;
}

bool DoubtsSubject(const OpEntry* op, const std::string& subject) {
  return op != nullptr && op->unknown != nullptr &&
         (op->unknown->signature || std::ranges::count(op->unknown->attrs, subject) > 0);
}

// The base's op, with the fork's version of each attr that the fork did not really change. A
// reordered list, or a guess of a dated release, must not collide with what upstream does.
pb::OpDef WithForksSpellings(const pb::OpDef& base, const pb::OpDef& fork,
                             const Findings& changes) {
  std::set<std::string> changed;
  for (const Finding& change : changes) {
    if (IsRealChange(change)) changed.insert(change.subject);
  }
  pb::OpDef op = WithoutDocs(base);
  const AttrIndex old_attrs(base);
  for (const pb::AttrDef& attr : fork.attr()) {
    if (changed.contains(attr.name())) continue;
    const int index = old_attrs.IndexOf(attr.name());
    *(index < 0 ? op.add_attr() : op.mutable_attr(index)) = attr;
  }
  return op;
}

// Sorts the fork's changes to one op.
class OpMove {
 public:
  OpMove(const Versions<const OpEntry*>& op, const Findings& changes, const Findings& upstreams,
         ForkComparison& result)
      : base_(op.base),
        fork_(op.ours),
        upstream_(op.theirs),
        changes_(changes),
        upstreams_(upstreams),
        result_(result) {}

  void Run() {
    if (fork_ != nullptr && std::ranges::none_of(changes_, IsRealChange)) {
      AddBreaks(upstream_ != nullptr ? CompareOps(*fork_, *upstream_) : upstreams_);
    } else if (fork_ != nullptr && upstream_ != nullptr) {
      Merge();
    } else if (fork_ != nullptr && base_ != nullptr && !IsUpstreamUncertain()) {
      collisions_ = {RemovalCollision(fork_->def.get(), nullptr)};
    }
    for (const Collision& collision : collisions_) {
      Finding& finding = result_.collisions.emplace_back(
          MakeFinding(kForkCollision, fork_->name(), collision.subject, collision.message,
                      fork_->LocationOf(collision.subject)));
      finding.details = {{"fork", collision.ours}, {"upstream", collision.theirs}};
    }
    for (const Finding& change : changes_) result_.changes.push_back({change, FateOf(change)});
  }

 private:
  // Whether upstream lacks the op, but may register it in a way that was not read.
  bool IsUpstreamUncertain() const {
    return upstream_ == nullptr && std::ranges::any_of(upstreams_, IsUncertainChange);
  }

  void Merge() {
    if (IsKnownOnlyByName(*fork_) || IsKnownOnlyByName(*upstream_)) return;
    const pb::OpDef fork = WithoutDocs(*fork_->def), upstream = WithoutDocs(*upstream_->def);
    const pb::OpDef base =
        base_ != nullptr ? WithForksSpellings(*base_->def, fork, changes_) : pb::OpDef();
    MergedOp merged = MergeOp({base_ != nullptr ? &base : nullptr, &fork, &upstream});
    collisions_ = std::move(merged.collisions);
    is_all_upstream_ = collisions_.empty();
    std::erase_if(collisions_, [&](const Collision& collision) {
      return DoubtsSubject(upstream_, collision.subject);
    });
    OpEntry moved = MakeOpEntry(std::move(merged.op), upstream_->location);
    moved.unknown = upstream_->unknown;
    is_all_upstream_ =
        is_all_upstream_ && std::ranges::all_of(CompareOps(*upstream_, moved), IsCosmeticChange);
    Findings changes = CompareOps(*fork_, moved);
    for (Finding& change : changes) change.location = upstream_->LocationOf(change.subject);
    AddBreaks(changes);
  }

  void AddBreaks(const Findings& changes) {
    for (const Finding& change : changes) {
      const bool may_break = !change.backward || change.rule == &kRegistrationUnchecked;
      if (may_break && change.severity != Severity::kInfo)
        result_.upstream_breaks.push_back(change);
    }
  }

  ChangeFate FateOf(const Finding& change) const {
    const auto collides = [&](const Collision& collision) {
      return IsPartOfCollision(change, collision);
    };
    const auto covers = [&](const Finding& other) { return CoversChange(other, change); };
    if (fork_ == nullptr && IsUncertainChange(change)) return ChangeFate::kUnchecked;
    if (fork_ != nullptr && IsKnownOnlyByName(*fork_)) return ChangeFate::kUnchecked;
    if (fork_ != nullptr && DoubtsSubject(upstream_, change.subject)) return ChangeFate::kUnchecked;
    if (IsUpstreamUncertain()) return ChangeFate::kUnchecked;
    if (IsRealChange(change) && std::ranges::any_of(collisions_, collides))
      return ChangeFate::kCollides;
    // That upstream adds an op of the same name does not show that it is the same op.
    if (is_all_upstream_ || (base_ != nullptr && std::ranges::any_of(upstreams_, covers)))
      return ChangeFate::kUpstreamed;
    return IsUncertainChange(change) ? ChangeFate::kUnchecked : ChangeFate::kCarriesOver;
  }

  const OpEntry *base_, *fork_, *upstream_;
  const Findings &changes_, &upstreams_;
  ForkComparison& result_;
  std::vector<Collision> collisions_;
  // True if carrying the fork's changes over would leave upstream's op as it is.
  bool is_all_upstream_ = false;
};

}  // namespace

bool IsCosmeticChange(const Finding& change) {
  return change.severity == Severity::kInfo &&
         change.rule->changelog.topic == ChangelogTopic::kCosmetic;
}

bool IsUncertainChange(const Finding& change) {
  return change.rule == &kSignatureUnchecked || change.rule == &kRegistrationUnchecked;
}

ForkComparison CompareFork(const Registry& base, const Registry& fork, const Registry* upstream) {
  ForkComparison result;
  const auto is_invalid = [](const Finding& finding) {
    return finding.rule == &kInvalidOp || finding.rule == &kOpDuplicated;
  };
  Findings changes = DiffRegistries(base, fork);
  std::ranges::copy_if(changes, std::back_inserter(result.invalid_ops), is_invalid);
  std::erase_if(changes, is_invalid);
  if (upstream == nullptr) {
    for (Finding& change : changes) result.changes.push_back({std::move(change)});
    return result;
  }
  FindingsByOp forks = GroupFindingsByOp(std::move(changes));
  FindingsByOp upstreams = GroupFindingsByOp(DiffRegistries(base, *upstream));
  for (const OpEntry& op : fork.ops()) forks.try_emplace(op.name());
  for (const auto& [name, own_changes] : forks) {
    OpMove({base.Find(name), fork.Find(name), upstream->Find(name)}, own_changes, upstreams[name],
           result)
        .Run();
  }
  return result;
}

}  // namespace opcompat
