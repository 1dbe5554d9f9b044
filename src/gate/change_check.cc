#include "gate/change_check.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "compat/compare_registries.h"
#include "compat/history_rules.h"
#include "compat/op_rules.h"
#include "compat/rules.h"
#include "compat/unread_op_rules.h"
#include "gate/former_ops.h"
#include "gate/new_entries.h"
#include "gate/preexisting.h"
#include "registry/dtype.h"
#include "registry/validity.h"

namespace opcompat {
namespace {

constexpr Rule kBaseUnreadable{
    .id = "base-unreadable",
    .severity = Severity::kWarning,
    .why =
        "Without the base's ops, nobody can tell which faults the change brought. So none counts "
        "as pre-existing.",
    .example = "The base's ops.pbtxt has a syntax error, which this change fixes",
    .fix = "Nothing, if this change fixes the file.",
};

// A fork often keeps upstream's history, which never shows that the fork has shipped its own dtype.
bool RemovesForkDtype(const Finding& finding) {
  return finding.rule == &kDtypeRemoved &&
         std::ranges::any_of(finding.values, [](const auto& name) { return !DtypeFromName(name); });
}

// Adds the changes since the base's ops that a check against its history misses, because the
// history lags behind the ops. TensorFlow's own test would miss them too, so only the loss of a
// fork's own dtype is an error.
void AddUnrecordedChanges(Findings& findings, const Registry& before, const Registry& after) {
  std::set<FindingKey> known;
  std::set<std::pair<std::string, std::string>> broken;
  for (const Finding& finding : findings) {
    if (finding.preexisting) continue;
    known.insert(KeyOf(finding));
    if (finding.severity == Severity::kError) broken.emplace(finding.op, finding.subject);
  }
  for (Finding& finding : DiffRegistries(before, after)) {
    if (known.contains(KeyOf(finding)) || broken.contains({finding.op, finding.subject})) continue;
    if (finding.rule == &kInvalidOp || finding.rule == &kOpDuplicated) continue;
    if (finding.severity == Severity::kError && !RemovesForkDtype(finding)) {
      finding.severity = Severity::kWarning;
      finding.message += " (since the base's ops, which its history does not record)";
    }
    findings.push_back(std::move(finding));
  }
}

// A removed op is shown where it stood in today's file, which is what a reviewer is looking at.
void PlaceRemovedOps(Findings& findings, const Registry& ops) {
  for (Finding& finding : findings) {
    if (finding.rule != &kOpRemoved) continue;
    const auto next = std::ranges::upper_bound(ops.ops(), finding.op, {}, &OpEntry::name);
    const Location& gap = (next == ops.ops().end() ? ops.ops().back() : *next).location;
    if (gap.path == ops.label()) finding.location = gap;
  }
}

class Comparison {
 public:
  Comparison(const Sources& sources, const ProposedChange& change, const Sides& sides,
             GateResult& result)
      : sources_(sources),
        change_(change),
        sides_(sides),
        base_(sides.base),
        today_(sides.today),
        ops_(*sides.today.ops),
        result_(result),
        findings_(result.findings) {}

  void Run() {
    if (base_.history && !(base_.history->ops().empty() && base_.ops)) {
      CompareWithBaseHistory();
    } else if (base_.ops) {
      CompareWithBaseOps();
    } else {
      CheckWithoutBase();
    }
    if (base_.ops) Append(findings_, DiffUnreadOps(*base_.ops, ops_));
    WarnOfUnreadableBase();
    JudgeFormerOps(sources_, change_, sides_, result_);
    if (today_.history)
      Append(findings_, FindConflictsWithNewEntries(ops_, *today_.history, findings_));
    if (base_.history) FindLostEntries();
    PlaceRemovedOps(findings_, ops_);
    SortByOp(findings_);
  }

 private:
  void CompareWithBaseHistory() {
    result_.title = fmt::format("Checked {} against {}, at {}.", Describe(ops_),
                                Describe(*base_.history), change_.base_name);
    findings_ = CheckAgainstHistory(*base_.history, ops_);
    if (!base_.ops) return;
    ConfirmRemovals(findings_, *base_.ops, ops_);
    MarkFaultsOfBase(sources_, change_, sides_, *base_.history, findings_);
    AddUnrecordedChanges(findings_, *base_.ops, ops_);
  }

  void CompareWithBaseOps() {
    result_.title = fmt::format("Checked {} against {}, since there is no history at {}.",
                                Describe(ops_), Describe(*base_.ops), change_.base_name);
    const History history(*base_.ops);
    findings_ = CheckAgainstHistory(history, ops_);
    ConfirmRemovals(findings_, *base_.ops, ops_);
    MarkFaultsOfBase(sources_, change_, sides_, history, findings_);
    DoubtBuiltSourceAmongSeveral();
    const std::string outside = FindFileOutsideGit(change_, sides_);
    if (outside.empty()) return;
    // The base's tree lacks a generated source, so the ops in it would always seem new.
    const auto seems_new = [&](const OpEntry& op) {
      return base_.ops->Find(op.name()) == nullptr && Disk().Has(op.location.path) &&
             change_.after->IsUnversioned(op.location.path);
    };
    if (std::ranges::any_of(ops_.ops(), seems_new) || !AreBaseOpsAllInGit(sources_, change_, base_))
      DoubtWhatGitLacks(ShortPath(outside));
  }

  bool IsBuilt(const std::string& source) const {
    return source == "-" || (Disk().Has(source) && change_.after->IsUnversioned(source));
  }

  // The base lacks such a source, so whatever happens to its ops, they seem new.
  void DoubtBuiltSourceAmongSeveral() {
    const SourceList& sources = today_.files.ops;
    const auto built = std::ranges::find_if(sources, [&](const auto& one) { return IsBuilt(one); });
    const auto seems_new = [&](const OpEntry& op) { return base_.ops->Find(op.name()) == nullptr; };
    if (sources.size() > 1 && built != sources.end() && std::ranges::any_of(ops_.ops(), seems_new))
      DoubtWhatGitLacks(DisplayPath(*built));
  }

  // Only a history can say what the ops were, if they come from a file that git does not have.
  void DoubtWhatGitLacks(const std::string& file) {
    const std::string problem =
        fmt::format("the ops depend on {}, which is not in git, and there is no history at {}",
                    file, change_.base_name);
    if (today_.history) {
      result_.notes.push_back(fmt::format("The change was not fully judged: {}.", problem));
    } else if (result_.doubt.empty()) {
      result_.doubt = problem + "; start one with 'opcompat update', and commit it";
    }
  }

  void CheckWithoutBase() {
    if (!base_.ops_error.empty() && !today_.history) {
      throw Error("there is no history at {}, and its ops cannot be read: {}", change_.base_name,
                  base_.ops_error);
    }
    result_.title =
        fmt::format("No change was judged. Checked {} {}.", Describe(ops_),
                    today_.history ? "against " + Describe(*today_.history) : "for validity alone");
    findings_ = CheckAgainstHistory(today_.history.value_or(History()), ops_);
    if (!base_.ops_error.empty() || !result_.doubt.empty()) return;
    if (std::ranges::any_of(today_.files.ops,
                            [&](const auto& source) { return IsBuilt(source); })) {
      DoubtWhatGitLacks(ops_.label());
    } else if (sides_.base_files.has_other_ops) {
      result_.notes.push_back(
          fmt::format("These ops are all new: no file at {} has any of them.", change_.base_name));
    } else {
      result_.notes.push_back(
          fmt::format("This is a first adoption: there are neither ops nor a history at {}.",
                      change_.base_name));
    }
  }

  void WarnOfUnreadableBase() {
    const std::string& problem =
        base_.ops_error.empty() ? sides_.blindness.base_gap : base_.ops_error;
    if (problem.empty()) return;
    findings_.push_back(MakeFinding(kBaseUnreadable, "", "",
                                    fmt::format("the ops at {} cannot be read: {}",
                                                change_.base_name, Split(problem, '\n').at(0)),
                                    {ops_.label(), 1}));
  }

  void FindLostEntries() {
    const History deleted(base_.history->label(), {});
    Append(findings_,
           FindRewrittenOps(*base_.Recorded(), today_.history ? *today_.Recorded() : deleted));
    if (!sides_.has_base_borrowed || !today_.history) return;
    // Deleting an outranked history loses the ops that it alone recorded.
    for (Finding& finding : FindRewrittenOps(*base_.history, *today_.history)) {
      if (base_.Recorded()->Find(finding.op).empty() && today_.history->Find(finding.op).empty())
        findings_.push_back(std::move(finding));
    }
  }

  const Sources& sources_;
  const ProposedChange& change_;
  const Sides& sides_;
  const ProjectState& base_;
  const ProjectState& today_;
  const Registry& ops_;
  GateResult& result_;
  Findings& findings_;
};

}  // namespace

RuleList ChangeRules() {
  static constexpr std::array kRules{&kBaseUnreadable};
  return kRules;
}

GateResult StartResult(const Sides& sides) {
  return {.notes = sides.blindness.notes, .doubt = sides.blindness.doubt};
}

void FinishResult(Sides sides, GateResult& result) {
  sides.outranked.AddTo(result);
  result.today = std::move(sides.today);
  result.base = std::move(sides.base);
}

GateResult CompareSides(const Sources& sources, const ProjectSpec& spec,
                        const ProposedChange& change, Sides sides) {
  if (!sides.today.ops) {
    throw Error("{}",
                !sides.blindness.doubt.empty() ? sides.blindness.doubt : DescribeMissingOps(spec));
  }
  GateResult result = StartResult(sides);
  Comparison(sources, change, sides, result).Run();
  FinishResult(std::move(sides), result);
  return result;
}

}  // namespace opcompat
