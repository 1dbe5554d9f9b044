// Merges the files of two random branches, which grow their histories as `update` would.

#include <map>
#include <set>

#include "compat/compare_registries.h"
#include "compat/history_rules.h"
#include "compat/verdict.h"
#include "history/merge/merge_file.h"
#include "history/update_plan.h"
#include "pbtxt/text_writer.h"
#include "registry/op_def.h"
#include "support/catch.h"
#include "support/random_ops.h"

namespace opcompat {
namespace {

constexpr unsigned kMergeSeeds = 1500;

class RandomBranch {
 public:
  // Adds ops, and changes ops in ways that the check accepts.
  void Grow(RandomOps& random, int steps) {
    for (; steps > 0; --steps) {
      const std::string name(1, static_cast<char>('A' + random.Below(5)));
      std::vector<OpEntry>& entries = ops_[name];
      if (entries.empty()) {
        entries.push_back(MakeOpEntry(random.Make(name), {}));
        continue;
      }
      for (int tries = 0; tries < 10; ++tries) {
        const pb::OpDef op = random.Edit(*entries.back().def);
        if (SameSignature(op, *entries.back().def) || !IsCompatibleWithHistory(entries, op))
          continue;
        entries.push_back(MakeOpEntry(op, {}));
        break;
      }
    }
  }

  std::string Text(OpFileKind kind) const {
    pb::OpList list;
    for (const auto& [name, entries] : ops_) {
      for (const OpEntry& entry : entries) {
        if (kind == OpFileKind::kHistory || &entry == &entries.back()) *list.add_op() = *entry.def;
      }
    }
    return ToText(list);
  }

 private:
  std::map<std::string, std::vector<OpEntry>> ops_;
};

Versions<RandomBranch> RandomBranches(unsigned seed) {
  RandomOps random(seed);
  RandomBranch base;
  base.Grow(random, random.Below(14));
  Versions<RandomBranch> branches{base, base, base};
  branches.ours.Grow(random, random.Below(4));
  branches.theirs.Grow(random, random.Below(4));
  return branches;
}

Versions<std::string> TextsOf(const Versions<RandomBranch>& branches, OpFileKind kind) {
  return MapVersions(branches, [&](const RandomBranch& branch) { return branch.Text(kind); });
}

MergedFile MergeTexts(const Versions<std::string>& texts, OpFileKind kind) {
  return MergeOpFile({"file.pbtxt", kind, texts}, {}, OpListReader());
}

History HistoryInText(const std::string& text) {
  return {"file", OpListReader().Read(text, "file")};
}

std::set<std::string> OpsOfErrors(const Findings& findings) {
  std::set<std::string> names;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::kError) names.insert(finding.op);
  }
  return names;
}

}  // namespace

TEST_CASE("a merged history has every entry of both sides, and passes the check against each") {
  std::size_t merged_count = 0, combined_count = 0;
  for (unsigned seed = 0; seed < kMergeSeeds; ++seed) {
    INFO("seed " << seed);
    const Versions<std::string> texts = TextsOf(RandomBranches(seed), OpFileKind::kHistory);
    const MergedFile merged = MergeTexts(texts, OpFileKind::kHistory);
    if (!merged.collisions.empty()) continue;
    ++merged_count;
    combined_count += merged.combined.size();
    const History history = HistoryInText(merged.bytes);
    const Registry ops = history.Latest();
    std::size_t most_entries = merged.combined.size();
    for (const std::string& side : {texts.ours, texts.theirs}) {
      const History parent = HistoryInText(side);
      most_entries += parent.entry_count();
      REQUIRE(FindRewrittenOps(parent, history).empty());
      REQUIRE(OpsOfErrors(CheckAgainstHistory(parent, ops)).empty());
    }
    REQUIRE(history.entry_count() <= most_entries - HistoryInText(texts.base).entry_count());
  }
  CHECK(merged_count > kMergeSeeds / 2);
  CHECK(merged_count < kMergeSeeds);
  CHECK(combined_count > kMergeSeeds / 20);
}

TEST_CASE("a merge does not depend on which side is ours") {
  for (unsigned seed = 0; seed < kMergeSeeds; ++seed) {
    INFO("seed " << seed);
    const Versions<RandomBranch> branches = RandomBranches(seed);
    for (const OpFileKind kind : {OpFileKind::kHistory, OpFileKind::kList}) {
      const auto [base, ours, theirs] = TextsOf(branches, kind);
      const MergedFile one = MergeTexts({base, ours, theirs}, kind);
      const MergedFile other = MergeTexts({base, theirs, ours}, kind);
      REQUIRE(one.bytes == other.bytes);
      REQUIRE(OpsOfErrors(one.collisions) == OpsOfErrors(other.collisions));
      REQUIRE(MergeTexts({base, ours, base}, kind).bytes == ours);
      REQUIRE(MergeTexts({base, ours, ours}, kind).bytes == ours);
    }
  }
}

TEST_CASE("a merged list of ops is recorded in the history that is merged with it") {
  for (unsigned seed = 0; seed < kMergeSeeds; ++seed) {
    INFO("seed " << seed);
    const Versions<RandomBranch> branches = RandomBranches(seed);
    const MergedFile list = MergeTexts(TextsOf(branches, OpFileKind::kList), OpFileKind::kList);
    if (!list.collisions.empty()) continue;
    const Registry ops = ParseRegistry(list.bytes);
    const MergedFile history =
        MergeOpFile({"history", OpFileKind::kHistory, TextsOf(branches, OpFileKind::kHistory)}, ops,
                    OpListReader());
    if (history.collisions.empty())
      REQUIRE(UnrecordedOps(HistoryInText(history.bytes), ops).empty());
  }
}

}  // namespace opcompat
