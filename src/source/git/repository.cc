#include "source/git/repository.h"

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "source/file_tree.h"

namespace opcompat {
namespace {

constexpr std::string_view kUnshallowAdvice =
    "this clone is shallow: run 'git fetch --unshallow' (in GitHub Actions, check out with "
    "'fetch-depth: 0'; in GitLab CI, set 'GIT_DEPTH: 0')";

void RefuseOptionLike(const std::string& revision) {
  if (revision.empty() || revision.starts_with('-')) {
    throw Error("'{}' is not a revision: one cannot be empty or start with '-'", revision);
  }
}

void RefuseRange(const std::string& revision) {
  const std::size_t dots = revision.find("..");
  if (dots == std::string::npos || revision.find_first_of("{:") < dots) return;
  throw Error("'{}' is a range of commits, but one revision is needed{}", revision,
              dots == 0 ? "" : ", such as " + revision.substr(0, dots));
}

std::vector<std::string> Lines(std::string_view output) {
  const std::vector<std::string_view> lines = Split(output, '\n');
  return {lines.begin(), lines.end()};
}

// What to do about a revision that a clone with these remotes lacks.
std::string AdviceOnUnknown(const std::string& revision, const std::vector<std::string>& remotes) {
  if (revision.find(':') != std::string::npos) return "give a commit, without a path";
  const std::string name = revision.substr(0, revision.find_first_of("~^@"));
  if (name.empty() || name == "HEAD") return "HEAD has no such ancestor";
  const std::string prefix = name.substr(0, name.find('/'));
  const bool is_remote =
      prefix != name && (prefix == "origin" || std::ranges::count(remotes, prefix) > 0);
  const std::string branch = is_remote ? name.substr(prefix.size() + 1) : name;
  return fmt::format("if it is on the remote, run: git fetch --tags {} {}",
                     is_remote ? ShellQuote(prefix) : "origin",
                     ShellQuote(branch + (is_remote ? ":refs/remotes/" : ":") + name));
}

// Reads `git cat-file --batch`: a line "ID TYPE SIZE" or "PROBLEM SIZE", then that many bytes and a
// line feed; or only a line "NAME missing".
GitObject NextObject(Subprocess& git, const std::string& name) {
  const auto deadline = std::chrono::steady_clock::now() + kMaxSubprocessTime;
  std::string& output = git.output();
  const auto pump = [&] {
    const Subprocess::Progress progress = git.Pump(deadline);
    if (progress == Subprocess::Progress::kTimedOut) {
      throw Error("git ran past the limit of {} seconds", kMaxSubprocessTime.count());
    }
    if (progress == Subprocess::Progress::kClosed) {
      throw MissingGitData("git cannot read {}: {}", name, Trim(git.errors()));
    }
  };
  while (output.find('\n') == std::string::npos) pump();
  const std::size_t header_size = output.find('\n') + 1;
  const std::vector<std::string_view> words = Split({output.data(), header_size - 1}, ' ');
  std::size_t size = 0;
  if (words.size() < 2 ||
      std::from_chars(words.back().begin(), words.back().end(), size).ec != std::errc()) {
    output.erase(0, header_size);
    return {};
  }
  if (size > kMaxTextBytes) {
    throw Error("{}: larger than the limit of {} MiB", name, kMaxTextBytes / kMebibyte);
  }
  GitObject object{.type = std::string(words.end()[-2])};
  const std::size_t total = header_size + size + 1;
  output.reserve(total);
  while (output.size() < total) pump();
  object.bytes = output.substr(header_size, size);
  output.erase(0, total);
  return object;
}

}  // namespace

std::optional<RevisionPath> SplitRevision(const std::string& spelling) {
  // A colon inside braces belongs to the revision, as in main@{12:30}.
  int depth = 0;
  for (std::size_t at = 0; at < spelling.size(); ++at) {
    depth += static_cast<int>(spelling[at] == '{') - static_cast<int>(spelling[at] == '}');
    if (spelling[at] == ':' && depth == 0)
      return RevisionPath{spelling.substr(0, at), spelling.substr(at + 1)};
  }
  return std::nullopt;
}

std::optional<std::string> FindWorkTree(const std::string& path) {
  for (std::string folder = RealPath(path);; folder = ParentOf(folder)) {
    std::error_code unreadable;
    if (std::filesystem::exists(JoinPath(folder, ".git"), unreadable)) return folder;
    if (folder == "/") return std::nullopt;
  }
}

GitRepository::GitRepository(std::string folder, Kind kind)
    : root_(std::move(folder)), kind_(kind) {
  if (kind != Kind::kProject) return;
  const ProcessResult result = TryRun({"rev-parse", "--show-cdup"});
  if (result.status != 0) {
    throw Error("git finds no usable repository at {}: {}", root_, Trim(result.errors));
  }
  root_ = std::filesystem::canonical(std::filesystem::path(root_) / Trim(result.output));
}

Invocation GitRepository::Invoke(const std::vector<std::string>& arguments) const {
  // Reading the index would start the program that core.fsmonitor names, so it is turned off.
  Invocation git{
      .arguments = {"git", "--literal-pathspecs", "-C", root_, "-c", "core.fsmonitor=false"}};
  if (kind_ == Kind::kStoredSubmodule)
    git.arguments.insert(git.arguments.end(), {"--git-dir=.", "--work-tree=."});
  git.arguments.insert(git.arguments.end(), arguments.begin(), arguments.end());
  if (kind_ != Kind::kProject) {
    // In a git hook, these variables refer to the parent repository, so they are unset.
    git.environment = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                       "GIT_OBJECT_DIRECTORY"};
  } else if (std::getenv("GIT_WORK_TREE") == nullptr) {
    // In the hooks of a linked work tree, git sets GIT_DIR without GIT_WORK_TREE. It is unset here,
    // or git would treat whichever folder it starts in as the top of the work tree.
    git.environment = {"GIT_DIR"};
  }
  return git;
}

ProcessResult GitRepository::TryRun(const std::vector<std::string>& arguments) const {
  return RunProcess(Invoke(arguments));
}

std::string GitRepository::Run(const std::vector<std::string>& arguments,
                               std::string_view input) const {
  ProcessResult result = RunProcess(Invoke(arguments), input);
  if (result.status != 0)
    throw MissingGitData("git {} failed: {}", arguments.at(0), Trim(result.errors));
  return std::move(result.output);
}

bool GitRepository::IsShallow() const {
  return Trim(Run({"rev-parse", "--is-shallow-repository"})) == "true";
}

std::optional<std::string> GitRepository::FindCommit(const std::string& revision) const {
  RefuseOptionLike(revision);
  const ProcessResult result = TryRun({"rev-parse", "--verify", "--quiet", revision + "^{commit}"});
  if (result.status != 0 || result.output.starts_with('^')) return std::nullopt;
  return std::string(Trim(result.output));
}

std::string GitRepository::ResolveCommit(const std::string& revision) const {
  RefuseRange(revision);
  if (std::optional<std::string> commit = FindCommit(revision)) return *commit;
  std::string advice = AdviceOnUnknown(revision, Lines(Run({"remote"})));
  if (IsShallow()) {
    advice = revision.starts_with("HEAD") ? std::string(kUnshallowAdvice)
                                          : fmt::format("{}; then, {}", kUnshallowAdvice, advice);
  }
  throw Error("unknown revision '{}'; {}", revision, advice);
}

std::vector<std::string> GitRepository::FindMergeBases(
    const std::string& revision, const std::vector<std::string>& others) const {
  RefuseOptionLike(revision);
  std::vector<std::string> arguments{"merge-base", "--all", revision};
  arguments.insert(arguments.end(), others.begin(), others.end());
  return Lines(TryRun(arguments).output);
}

std::vector<std::string> GitRepository::MergeBases(const std::string& revision,
                                                   const std::vector<std::string>& others) const {
  std::vector<std::string> bases = FindMergeBases(revision, others);
  if (!bases.empty()) return bases;
  ResolveCommit(revision);
  throw Error("'{}' and {} have no commit in common; {}", revision, others.at(0),
              IsShallow() ? kUnshallowAdvice : "give the branch that this one started from");
}

std::vector<std::string> GitRepository::MergeHeads() const {
  const std::string file = GitPath("MERGE_HEAD");
  return Disk().Has(file) ? Lines(ReadFile(file)) : std::vector<std::string>();
}

std::string GitRepository::GitPath(const std::string& name) const {
  return std::filesystem::path(root_) / Trim(Run({"rev-parse", "--git-path", name}));
}

std::vector<std::string> GitRepository::ListPaths(const std::vector<std::string>& arguments) const {
  const std::string output = Run(arguments);
  std::vector<std::string> paths;
  for (std::string_view path : Split(output, '\0')) {
    if (path.ends_with('/')) path.remove_suffix(1);
    paths.push_back(JoinPath(root_, path));
  }
  return paths;
}

std::filesystem::path GitRepository::RelativeToRoot(const std::string& path) const {
  // A link in the last part of the path is followed only if the path is otherwise outside the
  // repository, because it may be a link now and a regular file at the revision.
  auto whole = std::filesystem::absolute(path).lexically_normal();
  if (!whole.has_filename()) whole = whole.parent_path();
  whole = std::filesystem::weakly_canonical(whole.parent_path()) / whole.filename();
  auto relative = whole.lexically_relative(root_);
  if (*relative.begin() != "..") return relative;
  return std::filesystem::weakly_canonical(whole).lexically_relative(root_);
}

bool GitRepository::Holds(const std::string& path) const {
  return *RelativeToRoot(path).begin() != "..";
}

std::string GitRepository::PathFromRoot(const std::string& path) const {
  const std::filesystem::path relative = RelativeToRoot(path);
  if (*relative.begin() == "..") throw Error("{} is outside the repository at {}", path, root_);
  return relative == "." ? "" : relative.string();
}

std::string GitRepository::PathOnDisk(const std::string& path) const {
  const bool is_relative = path == "." || path.starts_with("./") || path.starts_with("../");
  return is_relative ? path : root_ + "/" + path;
}

void GitRepository::ReadObjects(const std::vector<std::string>& names,
                                const std::function<void(std::size_t, GitObject)>& consume) const {
  std::string requests;
  for (const std::string& name : names) {
    if (name.find('\n') != std::string::npos) {
      throw Error("git cannot read a path with a line break in it: {}", Printable(name));
    }
    requests += name + '\n';
  }
  const std::lock_guard lock(reader_mutex_);
  // The process is moved into a local, so that an exception ends it. Otherwise the next call would
  // get this call's unread replies.
  std::unique_ptr<Subprocess> git = std::move(reader_);
  if (git == nullptr) {
    // By default git takes fresh memory for every step in a file's chain of deltas, which costs
    // most of its time. A small cache and a heap that does not shrink make it reuse some.
    Invocation invocation =
        Invoke({"-c", "core.deltaBaseCacheLimit=4m", "cat-file", "--batch", "--follow-symlinks"});
    invocation.environment.insert(
        invocation.environment.end(),
        {"MALLOC_MMAP_THRESHOLD_=33554432", "MALLOC_TRIM_THRESHOLD_=67108864"});
    git = std::make_unique<Subprocess>(invocation);
  }
  git->Send(requests);
  for (std::size_t index = 0; index < names.size(); ++index) {
    consume(index, NextObject(*git, names[index]));
  }
  reader_ = std::move(git);
}

}  // namespace opcompat
