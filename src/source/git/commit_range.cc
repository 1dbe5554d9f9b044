#include "source/git/commit_range.h"

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

// Unlike `git log`, rev-list gives the same output whatever the user's git settings are.
std::vector<Commit> RunRevList(const GitRepository& repository,
                               std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"rev-list", "--encoding=UTF-8", "--date=short",
                                       "--format=%H%x00%P%x00%h%x00%cd%x00%s%x00"});
  const std::string output = repository.Run(arguments);
  std::vector<Commit> commits;
  for (const std::string_view line : Split(output, '\n')) {
    const std::vector<std::string_view> fields = Split(line, '\0');
    // A line "commit ID" comes before each line of the format.
    if (fields.size() < 5) continue;
    commits.push_back({std::string(fields[0]),
                       std::string(fields[1].substr(0, fields[1].find(' '))),
                       {std::string(fields[2]), std::string(fields[3]), std::string(fields[4])}});
  }
  return commits;
}

}  // namespace

CommitRange::CommitRange(const GitRepository& repository, const std::string& spelling) {
  const std::size_t dots = spelling.find("..");
  if (dots == std::string::npos || spelling.find("..", dots + 1) != std::string::npos) {
    throw Error("'{}' is not a range of commits; spell it A..B, as in v1.0..HEAD", spelling);
  }
  from = dots == 0 ? "HEAD" : spelling.substr(0, dots);
  to = dots + 2 == spelling.size() ? "HEAD" : spelling.substr(dots + 2);
  from_id = repository.ResolveCommit(from);
  to_id = repository.ResolveCommit(to);
}

std::vector<Commit> ListCommits(const GitRepository& repository, const CommitRange& range,
                                const std::vector<std::string>& paths) {
  std::vector<std::string> arguments{"--first-parent", "--reverse", range.to_id,
                                     "^" + range.from_id, "--"};
  for (const std::string& path : paths) arguments.push_back(path.empty() ? "." : path);
  return RunRevList(repository, std::move(arguments));
}

Commit DescribeCommit(const GitRepository& repository, const std::string& id) {
  return RunRevList(repository, {"--max-count=1", id, "--"}).at(0);
}

}  // namespace opcompat
