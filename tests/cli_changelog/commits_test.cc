#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "fixtures.h"

namespace opcompat {
namespace {

using Lines = std::vector<std::string>;

// Its first commit, tagged v1, has the op A at `ops_path`.
class GrowingRepository : public TestRepository {
 public:
  explicit GrowingRepository(std::string ops_path = "ops.pbtxt") : ops_path_(std::move(ops_path)) {
    CommitOps("A", "Start");
    Git({"tag", "v1"});
  }

  // One op for each letter.
  void CommitOps(std::string_view letters, const std::string& subject) const {
    std::string text;
    for (const char letter : letters) text += std::string("op { name: \"") + letter + "\" }\n";
    CommitText(text, subject);
  }

  void CommitText(const std::string& text, const std::string& subject) const {
    Write(ops_path_, text);
    CommitAll(subject);
  }

 private:
  std::string ops_path_;
};

// "subject: rule op" for each change, oldest first.
Lines ChangesByCommit(Lines arguments, const std::string& folder) {
  arguments.insert(arguments.begin(), {"changelog", "--git"});
  const nlohmann::json log = RunForJson(arguments, folder);
  Lines lines;
  for (const nlohmann::json& step : log["steps"]) {
    for (const nlohmann::json& finding : log["findings"]) {
      if (finding["to"] != step["to"]) continue;
      lines.push_back(step["commit"]["subject"].get<std::string>() + ": " +
                      Join({finding["rule"], finding["op"]}, " "));
    }
  }
  return lines;
}

}  // namespace

TEST_CASE("changelog --git follows first parents and leaves out commits that change no signature") {
  const GrowingRepository repository;
  repository.Git({"checkout", "--quiet", "-b", "side"});
  repository.CommitOps("AX", "Try X");
  repository.CommitOps("AB", "Take B instead");
  repository.Git({"checkout", "--quiet", "main"});
  repository.CommitAll("Touch nothing");
  repository.Git({"merge", "--quiet", "--no-ff", "side", "-m", "Merge B"});
  repository.CommitOps("BA", "Shuffle");
  repository.CommitOps("B", "Drop A");
  CHECK(ChangesByCommit({"v1.."}, repository.path()) ==
        Lines{"Merge B: op-added B", "Drop A: op-removed A"});
  const std::string markdown = OutputOf({"changelog", "--git", "v1..main"}, repository.path());
  CHECK(markdown.find("Drop A") < markdown.find("Merge B"));
  CHECK_CONTAINS(OutputOf({"changelog", "--git", "main..v1"}, repository.path()),
                 "the older one comes first");
}

TEST_CASE("changelog --git names and skips a commit that it cannot read") {
  const GrowingRepository repository;
  repository.CommitText(GENERATE("op { name: ", "", "<<<<<<< HEAD\n"), "Break the file");
  const std::string broken(Trim(repository.Git({"rev-parse", "--short", "HEAD"})));
  CHECK(RunOpcompat({"changelog", "--git", "v1.."}, repository.path()).status == 2);
  repository.CommitOps("AB", "Fix it");
  CHECK(ChangesByCommit({"v1.."}, repository.path()) == Lines{"Fix it: op-added B"});
  const ProcessResult result = RunOpcompat({"changelog", "--git", "v1.."}, repository.path());
  CHECK_CONTAINS(result.errors, "warning: skipped commit " + broken);
  CHECK_CONTAINS(result.output, "- `" + broken + "` Break the file");
  CHECK_LACKS(result.output, "No breaking change");

  repository.CommitOps("ABC", "Add C");
  CHECK_CONTAINS(OutputOf({"changelog", "--git", broken + ".."}, repository.path()),
                 "the first readable commit, is not known");
}

TEST_CASE("changelog --git reports a run of unreadable commits once, unless it is verbose") {
  const GrowingRepository repository;
  for (const std::string name : {"One", "Two", "Three"})
    repository.CommitText("op { " + name, name);
  repository.CommitOps("AB", "Fix it");
  repository.CommitText("op { Four", "Four");
  const std::string format = GENERATE("markdown", "html");

  const ProcessResult brief =
      RunOpcompat({"changelog", "--git", "v1..", "--format", format}, repository.path());
  CHECK(Split(brief.errors, '\n').size() == 2);
  CHECK_CONTAINS(brief.errors, "warning: skipped 3 commits, ");
  CHECK_CONTAINS(brief.output, "3 commits in a row");
  CHECK_LACKS(brief.output, " Two (");
  CHECK_CONTAINS(brief.output, " Four (");

  const ProcessResult verbose = RunOpcompat(
      {"changelog", "--git", "v1..", "--format", format, "--verbose"}, repository.path());
  CHECK(Split(verbose.errors, '\n').size() == 4);
  CHECK_CONTAINS(verbose.output, " Two (");
  CHECK(RunForJson({"changelog", "--git", "v1.."}, repository.path())["skipped"].size() == 4);
}

TEST_CASE("changelog --git finds the ops without a work tree and after they move") {
  const GrowingRepository repository;
  repository.CommitOps("AB", "Add B");
  std::filesystem::remove(repository.path() + "/ops.pbtxt");
  repository.Write("data/ops.pbtxt", R"(op { name: "A" } op { name: "B" } op { name: "C" })");
  repository.CommitAll("Move");
  const TempFolder bare;
  RunGit({"clone", "--quiet", "--bare", repository.path(), "."}, bare.path());
  for (const std::string& folder : {repository.path(), bare.path()}) {
    CHECK(ChangesByCommit({"v1.."}, folder) == Lines{"Add B: op-added B", "Move: op-added C"});
  }
  CHECK(ChangesByCommit({"v1..", "--ops", "data/ops.pbtxt"}, bare.path()).size() == 3);
}

TEST_CASE("changelog --git reads a folder, a link, a config's path and a path like an option") {
  const GrowingRepository repository("-p/all.pbtxt");
  std::filesystem::create_symlink("-p/all.pbtxt", repository.path() + "/link.pbtxt");
  repository.Write("opcompat.toml", "ops = \"./-p/all.pbtxt\"\n");
  repository.CommitAll("Link");
  repository.CommitOps("AB", "Add B");
  for (const char* flag :
       {"--ops=-p", "--ops=-p/all.pbtxt", "--ops=link.pbtxt", "--config=opcompat.toml"}) {
    INFO(flag);
    CHECK(ChangesByCommit({"HEAD^..", flag}, repository.path()) == Lines{"Add B: op-added B"});
  }
}

TEST_CASE("changelog --git refuses what is no range of known commits") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"--git=v1", "spell it A..B"},
      {"--git=v1...main", "spell it A..B"},
      {"--git=v2..main", "unknown revision 'v2'"},
      {"--git=--all..main", "start with '-'"},
      {"--git=v1..--output=x", "start with '-'"},
  }));
  const ProcessResult result = RunOpcompat({"changelog", arguments}, GrowingRepository().path());
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.errors, message);
}

TEST_CASE("changelog --git takes neither a wrong path nor a shallow clone for news") {
  const GrowingRepository repository;
  repository.CommitOps("AB", "Add B");
  repository.CommitOps("ABC", "Add C");
  const ProcessResult mistyped =
      RunOpcompat({"changelog", "--git", "v1..", "--ops", "op.pbtxt"}, repository.path());
  CHECK(mistyped.status == 2);
  CHECK_CONTAINS(mistyped.errors, "found no op.pbtxt at v1 or at HEAD");

  const TempFolder clone;
  RunGit({"clone", "--quiet", "--depth=1", "file://" + repository.path(), "."}, clone.path());
  RunGit({"fetch", "--quiet", "--depth=1", "origin", "tag", "v1"}, clone.path());
  const ProcessResult shallow = RunOpcompat({"changelog", "--git", "v1.."}, clone.path());
  CHECK(shallow.status == 2);
  CHECK_CONTAINS(shallow.errors, "git fetch --unshallow");
}

}  // namespace opcompat
