#include "source/git/submodules.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "base/text.h"
#include "source/file_tree.h"
#include "source/git/index.h"

namespace opcompat {
namespace {

// The commit of each submodule, by its absolute path.
std::map<std::string, std::string> SubmodulesOf(const GitRepository& repository,
                                                const GitSide& side) {
  std::map<std::string, std::string> commits;
  if (side.kind != GitSide::Kind::kCommit) {
    for (const IndexEntry& entry : ReadIndex(repository)) {
      if (entry.mode == GitMode::kSubmodule)
        commits[JoinPath(repository.root(), entry.path)] = entry.id;
    }
  } else if (!side.commit.empty()) {
    const std::string listing = repository.Run({"ls-tree", "-r", "-d", "-z", side.commit});
    // Each record is "MODE TYPE ID", a tab and the path.
    for (const std::string_view record : Split(listing, '\0')) {
      const std::size_t tab = record.find('\t');
      const std::vector<std::string_view> words = Split(record.substr(0, tab), ' ');
      if (ParseGitMode(words.at(0)) == GitMode::kSubmodule)
        commits[JoinPath(repository.root(), record.substr(tab + 1))] = words.at(2);
    }
  }
  return commits;
}

SharedRepository OpenCheckout(const std::string& path) {
  if (!Disk().Has(JoinPath(path, ".git"))) return nullptr;
  return std::make_shared<GitRepository>(path, GitRepository::Kind::kSubmodule);
}

// Git keeps a submodule's repository below `.git/modules` after the submodule is moved or removed.
SharedRepository FindStoredSubmodule(const std::string& folder, const std::string& commit) {
  if (Disk().Has(JoinPath(folder, "HEAD")) && Disk().Has(JoinPath(folder, "objects"))) {
    auto stored = std::make_shared<GitRepository>(folder, GitRepository::Kind::kStoredSubmodule);
    if (stored->FindCommit(commit)) return stored;
    return FindStoredSubmodule(JoinPath(folder, "modules"), commit);
  }
  for (const FileTree::Entry& entry : Disk().List(folder)) {
    if (entry.kind != FileTree::Kind::kFolder || entry.is_link) continue;
    if (SharedRepository found = FindStoredSubmodule(entry.path, commit)) return found;
  }
  return nullptr;
}

SharedRepository FindMovedSubmodule(const GitRepository& parent, const std::string& commit) {
  if (SharedRepository stored = FindStoredSubmodule(parent.GitPath("modules"), commit))
    return stored;
  for (const auto& [path, unused] : SubmodulesOf(parent, {GitSide::Kind::kIndex})) {
    SharedRepository checkout = OpenCheckout(path);
    if (checkout && checkout->FindCommit(commit)) return checkout;
  }
  return nullptr;
}

std::string UpdateCommandFor(const GitRepository& parent, const std::string& path) {
  const bool is_here = IsWithin(NormalPath("."), parent.root());
  return fmt::format("git {}submodule update --init --recursive {}",
                     is_here ? "" : "-C " + ShellQuote(ShortPath(parent.root())) + " ",
                     ShellQuote(is_here ? ShortPath(path) : parent.PathFromRoot(path)));
}

// Why the submodule's files cannot be seen, or "".
std::string ProblemWith(const GitRepository& parent, const UnseenSubmodule& submodule,
                        const GitSide& after) {
  const std::string name = ShortPath(submodule.path);
  if (submodule.after.empty()) {
    if (OpenSubmodule(parent, submodule.path, submodule.before)) return "";
    return fmt::format(
        "the submodule {} was moved or removed, and this clone lacks its commit {}; check out the "
        "base once, run 'git submodule update --init --recursive' there, and come back",
        name, submodule.before);
  }
  const SharedRepository checkout = OpenCheckout(submodule.path);
  if (checkout == nullptr) {
    return fmt::format("the submodule {} is not checked out; run: {}", name,
                       UpdateCommandFor(parent, submodule.path));
  }
  // If the recorded commit is unchanged, a different checked-out commit is simply an unstaged
  // change, and is judged. If the recorded commit changed too, it is unclear which one is meant.
  if (after.kind == GitSide::Kind::kWorkTree && submodule.before != submodule.after &&
      checkout->FindCommit("HEAD") != submodule.after) {
    return fmt::format(
        "the submodule {} is checked out at another commit than the recorded one; stage it with "
        "'git add', or run: {}",
        name, UpdateCommandFor(parent, submodule.path));
  }
  return "";
}

}  // namespace

SharedRepository OpenSubmodule(const GitRepository& parent, const std::string& path,
                               const std::string& commit) {
  SharedRepository checkout = OpenCheckout(path);
  if (checkout && checkout->FindCommit(commit)) return checkout;
  // Git leaves an empty folder for a submodule that is not checked out.
  if (Disk().KindOf(path) == FileTree::Kind::kFolder && Disk().List(path).empty()) return nullptr;
  SharedRepository moved = FindMovedSubmodule(parent, commit);
  if (moved || !checkout) return moved;
  throw MissingGitData("the submodule {0} lacks its commit {1}; run: git -C {2} fetch origin {1}",
                       ShortPath(path), commit, ShellQuote(ShortPath(path)));
}

std::vector<UnseenSubmodule> FindUnseenSubmodules(
    const GitRepository& repository, const std::string& before, const GitSide& after,
    const std::function<bool(const std::string&)>& matters) {
  std::map<std::string, UnseenSubmodule> by_path;
  for (auto& [path, commit] : SubmodulesOf(repository, {.commit = before}))
    by_path[path].before = std::move(commit);
  for (auto& [path, commit] : SubmodulesOf(repository, after))
    by_path[path].after = std::move(commit);

  std::vector<UnseenSubmodule> unseen;
  for (auto& [path, submodule] : by_path) {
    if (!matters(path)) continue;
    submodule.path = path;
    submodule.problem = ProblemWith(repository, submodule, after);
    if (!submodule.problem.empty()) {
      unseen.push_back(submodule);
      continue;
    }
    const SharedRepository checkout = OpenCheckout(path);
    if (checkout == nullptr || submodule.after.empty()) continue;
    const bool is_on_disk = after.kind == GitSide::Kind::kWorkTree;
    // A commit that the checkout lacks is reported by whatever reads its files.
    const auto if_present = [&](const std::string& commit) {
      return commit.empty() ? "" : checkout->FindCommit(commit).value_or("");
    };
    std::ranges::move(
        FindUnseenSubmodules(*checkout, if_present(submodule.before),
                             is_on_disk ? after : GitSide{.commit = if_present(submodule.after)},
                             matters),
        std::back_inserter(unseen));
  }
  return unseen;
}

}  // namespace opcompat
