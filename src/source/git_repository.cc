#include "source/git_repository.h"

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

constexpr std::string_view kUnshallowAdvice =
    "this clone is shallow: run 'git fetch --unshallow' (in GitHub Actions, check out with "
    "'fetch-depth: 0'; in GitLab CI, set 'GIT_DEPTH: 0')";

// Git sets GIT_DIR alone for the hooks of a linked work tree. It would then take any folder that it
// is started in for the top.
std::vector<std::string> GitEnvironment(std::vector<std::string> settings = {}) {
  if (std::getenv("GIT_WORK_TREE") == nullptr) settings.emplace_back("GIT_DIR");
  return settings;
}

void RefuseOptionLike(const std::string& revision) {
  if (revision.empty() || revision.starts_with('-')) {
    throw Error("'{}' is not a revision: one cannot be empty or start with '-'", revision);
  }
}

std::string FetchCommand(const std::string& revision) {
  const std::string name = revision.substr(0, revision.find_first_of("~^@"));
  if (name.empty() || name == "HEAD") return "git fetch";
  const bool is_remote = name.starts_with("origin/");
  const std::string branch = is_remote ? name.substr(name.find('/') + 1) : name;
  return "git fetch --tags origin " +
         ShellQuote(branch + (is_remote ? ":refs/remotes/" : ":") + name);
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
      throw Error("git cannot read {}: {}", name, Trim(git.errors()));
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

GitRepository::GitRepository(std::string folder) : root_(std::move(folder)) {
  const ProcessResult result = TryRun({"rev-parse", "--show-cdup"});
  if (result.status != 0) {
    throw Error("git finds no usable repository at {}: {}", root_, Trim(result.errors));
  }
  root_ = std::filesystem::canonical(std::filesystem::path(root_) / Trim(result.output));
}

ProcessResult GitRepository::TryRun(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"git", "--literal-pathspecs", "-C", root_});
  return RunProcess({.arguments = std::move(arguments), .environment = GitEnvironment()});
}

std::string GitRepository::Run(const std::vector<std::string>& arguments) const {
  ProcessResult result = TryRun(arguments);
  if (result.status != 0) throw Error("git {} failed: {}", arguments.at(0), Trim(result.errors));
  return std::move(result.output);
}

bool GitRepository::IsShallow() const {
  return Trim(Run({"rev-parse", "--is-shallow-repository"})) == "true";
}

std::string GitRepository::ResolveCommit(const std::string& revision) const {
  RefuseOptionLike(revision);
  const ProcessResult result = TryRun({"rev-parse", "--verify", "--quiet", revision + "^{commit}"});
  if (result.status == 0 && !result.output.starts_with('^'))
    return std::string(Trim(result.output));
  throw Error("unknown revision '{}'; {}if it is spelt right, run: {}", revision,
              IsShallow() ? fmt::format("{}; then, ", kUnshallowAdvice) : "",
              FetchCommand(revision));
}

std::string GitRepository::MergeBaseWith(const std::string& revision) const {
  RefuseOptionLike(revision);
  const ProcessResult result = TryRun({"merge-base", revision, "HEAD"});
  if (result.status == 0) return std::string(Trim(result.output));
  ResolveCommit(revision);
  throw Error("'{}' and HEAD have no commit in common; {}", revision,
              IsShallow() ? kUnshallowAdvice : "give the branch that this one started from");
}

std::filesystem::path GitRepository::RelativeToRoot(const std::string& path) const {
  // The last part is resolved only if it must be: it may be a link now and a file at the revision.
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
  // If anything throws, the process goes, and with it the replies that nobody will read.
  std::unique_ptr<Subprocess> git = std::move(reader_);
  if (git == nullptr) {
    // By default git takes fresh memory for every step in a file's chain of deltas, which costs
    // most of its time. A small cache and a heap that does not shrink make it reuse some.
    git = std::make_unique<Subprocess>(
        Invocation{.arguments = {"git", "-C", root_, "-c", "core.deltaBaseCacheLimit=4m",
                                 "cat-file", "--batch", "--follow-symlinks"},
                   .environment = GitEnvironment(
                       {"MALLOC_MMAP_THRESHOLD_=33554432", "MALLOC_TRIM_THRESHOLD_=67108864"})});
  }
  git->Send(requests);
  for (std::size_t index = 0; index < names.size(); ++index) {
    consume(index, NextObject(*git, names[index]));
  }
  reader_ = std::move(git);
}

}  // namespace opcompat
