#include "history/merge/merge_entries.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compat/compare_ops.h"
#include "compat/verdict.h"
#include "history/merge/merge_spellings.h"
#include "pbtxt/text_writer.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

using WrittenEntries = std::vector<WrittenEntry>;
using SignatureCounts = std::map<std::string_view, std::size_t>;

const pb::OpDef* LastDefOf(const WrittenEntries* entries) {
  return entries->empty() ? nullptr : entries->back().entry.def.get();
}

std::vector<std::string> SignaturesOf(const WrittenEntries* entries) {
  std::vector<std::string> signatures;
  for (const WrittenEntry& entry : *entries) signatures.push_back(entry.signature);
  return signatures;
}

SignatureCounts CountSignatures(const WrittenEntries* entries) {
  SignatureCounts counts;
  for (const WrittenEntry& entry : *entries) ++counts[entry.signature];
  return counts;
}

// Returns `side` without the entries of the base that `other` deleted.
WrittenEntries WithoutDeleted(const WrittenEntries& side, const WrittenEntries& base,
                              const WrittenEntries& other) {
  SignatureCounts in_side = CountSignatures(&side), in_other = CountSignatures(&other);
  SignatureCounts to_delete;
  for (const auto& [signature, count] : CountSignatures(&base)) {
    const std::size_t inherited = std::min(count, in_side[signature]);
    to_delete[signature] = inherited - std::min(inherited, in_other[signature]);
  }
  WrittenEntries kept;
  for (const WrittenEntry& entry : side) {
    std::size_t& left = to_delete[entry.signature];
    if (left == 0) {
      kept.push_back(entry);
    } else {
      --left;
    }
  }
  return kept;
}

// Returns a sequence that holds each of the two in its order, and shares what it can. Between two
// shared entries, those of `first` come first.
WrittenEntries Interleave(const WrittenEntries& first, const WrittenEntries& second,
                          const WrittenEntries& base) {
  std::multimap<std::string_view, const WrittenEntry*> in_base;
  for (const WrittenEntry& entry : base) in_base.emplace(entry.signature, &entry);
  SignatureCounts left_in_first = CountSignatures(&first),
                  left_in_second = CountSignatures(&second);
  WrittenEntries merged;
  auto one = first.begin(), two = second.begin();
  while (one != first.end() && two != second.end()) {
    if (one->signature == two->signature) {
      const auto old = in_base.lower_bound(one->signature);
      const bool is_old = old != in_base.end() && old->first == one->signature;
      merged.push_back(MergeSpellings(is_old ? old->second : nullptr, *one, *two));
      if (is_old) in_base.erase(old);
      --left_in_first[one++->signature];
      --left_in_second[two++->signature];
    } else if (left_in_second[one->signature] > 0 && left_in_first[two->signature] == 0) {
      --left_in_second[two->signature];
      merged.push_back(*two++);
    } else {
      --left_in_first[one->signature];
      merged.push_back(*one++);
    }
  }
  merged.insert(merged.end(), one, first.end());
  merged.insert(merged.end(), two, second.end());
  return merged;
}

// The signature that both sides' last entries grew from: the latest one that both have, as after a
// cherry-pick, or else the base's last.
const pb::OpDef* CommonAncestor(const EntryVersions& versions) {
  const auto last_shared = [](const WrittenEntries& side,
                              const WrittenEntries& other) -> const WrittenEntry* {
    const SignatureCounts in_other = CountSignatures(&other);
    const auto found = std::find_if(side.rbegin(), side.rend(), [&](const WrittenEntry& entry) {
      return in_other.contains(entry.signature);
    });
    return found == side.rend() ? nullptr : &*found;
  };
  const WrittenEntry* ours = last_shared(*versions.ours, *versions.theirs);
  const WrittenEntry* theirs = last_shared(*versions.theirs, *versions.ours);
  const bool is_since_base = ours != nullptr && ours->signature == theirs->signature &&
                             !CountSignatures(versions.base).contains(ours->signature);
  return is_since_base ? ours->entry.def.get() : LastDefOf(versions.base);
}

// Returns why `op` cannot follow a side's `entries`, or "". An entry that the side's own last
// signature breaks does not count.
std::string WhyCannotFollow(const WrittenEntries& entries, const pb::OpDef& op) {
  if (entries.empty()) return "";
  const pb::OpDef& last = *entries.back().entry.def;
  for (const WrittenEntry& written : entries) {
    const pb::OpDef& past = *written.entry.def;
    const bool is_broken = (AcceptsOldNodes(past, last) && !AcceptsOldNodes(past, op)) ||
                           (&written == &entries.back() && !KeepsDefaults(past, op));
    if (!is_broken) continue;
    for (const Finding& finding : CompareOps(written.entry, MakeOpEntry(op, {}))) {
      if (finding.severity == Severity::kError) return finding.message;
    }
  }
  return "";
}

// The signature with which the history of an op must end, if both sides changed the op.
MergedOp LastSignature(const EntryVersions& versions, const WrittenEntries& ours,
                       const WrittenEntries& theirs, const pb::OpDef* today) {
  const auto why_not = [&](const pb::OpDef& op) {
    return std::max(WhyCannotFollow(ours, op), WhyCannotFollow(theirs, op));
  };
  if (today != nullptr && why_not(*today).empty()) return {WithoutDocs(*today)};
  MergedOp merged =
      MergeOp({CommonAncestor(versions), LastDefOf(versions.ours), LastDefOf(versions.theirs)});
  merged.op = WithoutDocs(std::move(merged.op));
  if (const std::string why = merged.collisions.empty() ? why_not(merged.op) : ""; !why.empty()) {
    merged.collisions.push_back(
        {"", "one side's change breaks an entry that the other side adds: " + why,
         DescribeSignature(*LastDefOf(versions.ours)),
         DescribeSignature(*LastDefOf(versions.theirs))});
  }
  return merged;
}

// The result where a side has no entries.
MergedEntries MergeWithAbsent(const EntryVersions& versions) {
  const WrittenEntries* const* changed = PickChanged(MapVersions(versions, SignaturesOf), versions);
  if (changed == nullptr)
    return {.collisions = {RemovalCollision(LastDefOf(versions.ours), LastDefOf(versions.theirs))}};
  const std::size_t kept_by_one = versions.ours->size() + versions.theirs->size();
  return {.entries = **changed, .deleted = (*changed)->empty() ? kept_by_one : 0};
}

}  // namespace

MergedEntries MergeListEntry(const EntryVersions& versions) {
  if (versions.ours->empty() || versions.theirs->empty()) return MergeWithAbsent(versions);
  const WrittenEntry* base = versions.base->empty() ? nullptr : &versions.base->front();
  const WrittenEntry &ours = versions.ours->front(), &theirs = versions.theirs->front();
  MergedOp op = MergeOp(MapVersions(versions, LastDefOf));
  const std::string bytes = ComparableBytes(op.op);
  const bool is_ours = bytes == ComparableBytes(*ours.entry.def);
  const bool is_theirs = bytes == ComparableBytes(*theirs.entry.def);
  WrittenEntry merged = MergeSpellings(base, ours, theirs);
  if (!is_ours || !is_theirs) {
    std::string comments = std::move(merged.comments);
    merged =
        is_ours ? ours : (is_theirs ? theirs : MakeWrittenEntry(MakeOpEntry(std::move(op.op), {})));
    merged.comments = std::move(comments);
  }
  return {.entries = {std::move(merged)},
          .collisions = std::move(op.collisions),
          .is_combined = !is_ours && !is_theirs};
}

MergedEntries MergeHistoryEntries(const EntryVersions& versions, const pb::OpDef* today) {
  if (versions.ours->empty() || versions.theirs->empty()) return MergeWithAbsent(versions);
  WrittenEntries first = WithoutDeleted(*versions.ours, *versions.base, *versions.theirs);
  WrittenEntries second = WithoutDeleted(*versions.theirs, *versions.base, *versions.ours);
  MergedEntries merged{.deleted = versions.ours->size() + versions.theirs->size() - first.size() -
                                  second.size()};
  WrittenEntry last;
  if (const auto* changed = PickChanged(MapVersions(versions, SignaturesOf), versions)) {
    last = (*changed)->back();
  } else {
    MergedOp op = LastSignature(versions, first, second, today);
    merged.collisions = std::move(op.collisions);
    merged.is_changed_by_both = true;
    last = MakeWrittenEntry(MakeOpEntry(std::move(op.op), {}));
  }
  // A side that ends with the last signature goes second, so that its entry need not be repeated.
  const auto rank = [&](const WrittenEntries& side) {
    return std::pair(!side.empty() && side.back().signature == last.signature, SignaturesOf(&side));
  };
  if (rank(second) < rank(first)) first.swap(second);
  merged.entries = Interleave(first, second, *versions.base);
  if (merged.entries.empty() || merged.entries.back().signature != last.signature) {
    merged.entries.push_back(std::move(last));
    merged.is_combined = true;
  }
  return merged;
}

}  // namespace opcompat
