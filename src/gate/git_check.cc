#include "gate/git_check.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "compat/compare_registries.h"
#include "compat/history_rules.h"
#include "compat/rules.h"
#include "gate/change_check.h"
#include "gate/git_change.h"
#include "gate/preexisting.h"
#include "source/git/index.h"

namespace opcompat {
namespace {

SharedRepository OpenProjectRepository(const ProjectSpec& spec) {
  return std::make_shared<GitRepository>(FindProjectCheckout(spec).value_or(spec.folder));
}

struct BaseCommit {
  std::string id{}, name{};
};

// Judges one side against several commits, such as the parents of a merge.
class MultiBaseCheck {
 public:
  MultiBaseCheck(Sources& sources, const ProjectSpec& spec, SharedRepository repository)
      : sources_(sources), spec_(spec), repository_(std::move(repository)) {}

  // Returns the result for the first base, plus the faults that only the other bases show.
  GateResult Run(const std::vector<BaseCommit>& bases, const GitSide& after) {
    std::optional<GateResult> merged;
    std::optional<Sides> first;
    for (const BaseCommit& base : bases) {
      const ProposedChange change = ChangeInGit(repository_, base.id, after, base.name);
      Sides sides = LoadSides(sources_, spec_, change, first ? &*first : nullptr);
      if (!first && bases.size() > 1) first = sides;
      GateResult result = CompareSides(sources_, spec_, change, std::move(sides));
      for (const BaseCommit& other : bases) {
        if (other.id != base.id) ExcuseWhatCameWith(other, base, result.findings);
      }
      if (merged) {
        AddNewFaults(std::move(result), base, *merged);
      } else {
        merged = std::move(result);
      }
    }
    merged.value().has_base_commit = true;
    return std::move(*merged);
  }

 private:
  // Marks the faults that the `other` branch introduced as pre-existing, since they were judged
  // when they were committed there.
  void ExcuseWhatCameWith(const BaseCommit& other, const BaseCommit& base, Findings& findings) {
    const auto is_fault = [](const Finding& finding) {
      return finding.IsLive() && finding.severity != Severity::kInfo;
    };
    if (std::ranges::none_of(findings, is_fault)) return;
    for (const std::string& fork : repository_->FindMergeBases(base.id, {other.id})) {
      Findings brought = ChangesOfBranch(fork, other.id);
      std::erase_if(brought, [&](const Finding& finding) { return !is_fault(finding); });
      MarkAsPreexisting(findings, brought);
      // `history-rewritten` is matched by op alone, because its message has a count of entries that
      // may differ between the parents.
      std::set<std::string> rewritten;
      for (const Finding& finding : brought) {
        if (finding.rule == &kHistoryRewritten) rewritten.insert(finding.op);
      }
      for (Finding& finding : findings) {
        if (finding.rule == &kHistoryRewritten && rewritten.contains(finding.op))
          finding.preexisting = true;
      }
    }
  }

  // A branch whose ops cannot be judged excuses nothing.
  Findings ChangesOfBranch(const std::string& fork, const std::string& tip) try {
    const ProposedChange change = ChangeInGit(repository_, fork, {.commit = tip}, "the merge base");
    return CompareSides(sources_, spec_, change, LoadSides(sources_, spec_, change)).findings;
  } catch (const MissingGitData&) {
    throw;
  } catch (const Error&) {
    return {};
  }

  static void AddNewFaults(GateResult more, const BaseCommit& base, GateResult& merged) {
    std::set<FindingKey> known;
    for (const Finding& finding : merged.findings) {
      if (finding.IsLive()) known.insert(KeyOf(finding));
    }
    for (Finding& finding : more.findings) {
      if (!finding.IsLive() || finding.severity == Severity::kInfo ||
          known.contains(KeyOf(finding)))
        continue;
      finding.details.push_back({"against", base.name});
      merged.findings.push_back(std::move(finding));
    }
    SortByOp(merged.findings);
    if (merged.doubt.empty()) merged.doubt = std::move(more.doubt);
    merged.notes.push_back(fmt::format("Also checked against {}.", base.name));
  }

  Sources& sources_;
  const ProjectSpec& spec_;
  SharedRepository repository_;
};

// There are several merge bases after two branches have merged each other.
std::vector<BaseCommit> MergeBasesOf(const GitRepository& repository, const std::string& revision,
                                     const std::vector<std::string>& tips) {
  std::vector<BaseCommit> bases;
  for (std::string& id : repository.MergeBases(revision, tips)) {
    bases.push_back({std::move(id), fmt::format("{} merge base with {}",
                                                bases.empty() ? "the" : "another", revision)});
  }
  return bases;
}

bool HasStagedChange(const GitRepository& repository) {
  if (!repository.MergeHeads().empty()) return true;
  if (!repository.FindCommit("HEAD")) return !ReadIndex(repository).empty();
  return !repository
              .Run({"diff-index", "--cached", "--name-only", "--ignore-submodules=none", "HEAD",
                    "--"})
              .empty();
}

}  // namespace

GateResult CheckSinceBase(Sources& sources, const ProjectSpec& spec, const std::string& revision) {
  const SharedRepository repository = OpenProjectRepository(spec);
  // During a merge, the work tree also has what the other branch brings.
  std::vector<std::string> tips = repository->MergeHeads();
  tips.insert(tips.begin(), "HEAD");
  return MultiBaseCheck(sources, spec, repository)
      .Run(MergeBasesOf(*repository, revision, tips), {GitSide::Kind::kWorkTree});
}

GateResult CheckCommits(Sources& sources, const ProjectSpec& spec, const std::string& from,
                        const std::string& to) {
  const SharedRepository repository = OpenProjectRepository(spec);
  const std::string tip = repository->ResolveCommit(to);
  return MultiBaseCheck(sources, spec, repository)
      .Run(MergeBasesOf(*repository, from, {tip}), {.commit = tip});
}

GateResult CheckStaged(Sources& sources, const ProjectSpec& spec) {
  const SharedRepository repository = OpenProjectRepository(spec);
  const std::vector<std::string> conflicts =
      repository->ListPaths({"diff-files", "-z", "--name-only", "--diff-filter=U"});
  if (!conflicts.empty()) {
    throw Error("{} has a merge conflict; resolve it, and stage the file with 'git add'",
                ShortPath(conflicts.front()));
  }
  const std::optional<std::string> head = repository->FindCommit("HEAD");
  std::vector<BaseCommit> parents{
      {head.value_or(""), head ? "HEAD" : "the start of the repository"}};
  for (std::string& id : repository->MergeHeads()) parents.push_back({std::move(id), "MERGE_HEAD"});
  GateResult result =
      MultiBaseCheck(sources, spec, repository).Run(parents, {GitSide::Kind::kIndex});
  if (!HasStagedChange(*repository))
    result.title = "Nothing is staged, so no change was judged. " + result.title;
  return result;
}

bool IsAnythingStaged(const ProjectSpec& spec) {
  return HasStagedChange(*OpenProjectRepository(spec));
}

}  // namespace opcompat
