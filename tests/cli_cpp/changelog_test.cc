#include <cstdlib>

#include "base/file.h"
#include "base/text.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

// A compiler that adds a line to runs.log each time, after `before`.
void WriteCompiler(const TempFolder& folder, const std::string& before = "") {
  const std::string path = folder.Write(
      ".git/compiler", fmt::format("#!/bin/sh\n{}\necho >>{}/.git/runs.log\nexec c++ \"$@\"\n",
                                   before, folder.path()));
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
}

struct CppHistory : TestRepository {
  CppHistory() {
    WriteCompiler(*this);
    Write("src/a.cc",
          "#include \"a.h\"\n#include <late.h>\nREGISTER_OP(\"A\").Attr(ATTR).Attr(Declared());");
    Write("src/b.cc", "REGISTER_OP(\"B\").Attr(\"T: realnumbertype\");");
    Write("include/a.h", "#define ATTR \"n: int = 1\"\nconst char* Declared();");
    Write("include/a.cc", "const char* Declared() { return \"d: int = 1\"; }");
    CommitAll("Start");
    Git({"tag", "start"});
  }

  void Commit(const std::string& path, const std::string& text) const {
    Write(path, text);
    CommitAll("Change " + path);
  }

  std::string Changelog() const {
    return Shell(
        "rm -f .git/runs.log; CXX=$PWD/.git/compiler opcompat changelog --git start.. --ops src");
  }
  std::size_t CompilerRuns() const { return ReadFile(path() + "/.git/runs.log").size(); }
};

}  // namespace

TEST_CASE("a changelog reads a file again only when it or a header of its has changed") {
  const CppHistory history;
  history.Commit("README", "Words");
  history.Commit("src/helper.cc", "int Helper();");
  history.Commit("src/b_test.cc", "int main();");
  CHECK_LACKS(history.Changelog(), "Change ");
  CHECK(history.CompilerRuns() == 2);

  history.Commit("src/b.cc", "REGISTER_OP(\"B\").Attr(\"T: numbertype\");");
  history.Commit("include/a.h", "#define ATTR \"n: int = 2\"\nconst char* Declared();");
  const std::string output = history.Changelog();
  CHECK_CONTAINS(output, "Change src/b.cc");
  CHECK_CONTAINS(output, "Change include/a.h");
  CHECK(history.CompilerRuns() == 4);
}

TEST_CASE("a changelog sees each other way in which a commit can change an op") {
  const CppHistory history;
  history.Commit("README", "Words");
  const auto [path, text] = GENERATE(table<std::string, std::string>({
      {"include/a.cc", "const char* Declared() { return \"d: int = 2\"; }"},
      {"include/late.h", "#undef ATTR\n#define ATTR \"late: int = 1\""},
      {"src/a.h", "#define ATTR \"nearer: int = 1\"\n#define Declared() \"d: int = 1\""},
      {"src/new/c.cc", "REGISTER_OP(\"C\");"},
      {"tensorflow/core/framework/types.h", "auto kRealNumberTypes = ToSet(DT_FLOAT);"},
  }));
  history.Commit(path, text);
  history.Commit("README", "More words");
  const std::string output = history.Changelog();
  CHECK_CONTAINS(output, "Change " + path);
  CHECK_LACKS(output, "Change README");
}

TEST_CASE("a changelog follows a link that a commit points elsewhere") {
  const CppHistory history;
  history.Shell(
      "mv include one; ln -s one via; ln -s via include; cp -r one two; sed -i s/1/2/ two/a.h");
  history.CommitAll("Add links");
  history.Shell("ln -sfn two via");
  history.CommitAll("Point elsewhere");
  CHECK_CONTAINS(history.Changelog(), "Point elsewhere");
}

TEST_CASE("commits after an unreadable one are skipped until one fixes it") {
  const CppHistory history;
  history.Commit("src/b.cc", "REGISTER_OP(\"B\").Attr(");
  history.Commit("README", "Words");
  history.Commit("src/b.cc", "REGISTER_OP(\"B\");\n#if X\nREGISTER_OP(\"X\");\n#endif");
  history.Commit("src/c.cc", "REGISTER_OP(\"C\");");
  const std::string output = history.Changelog();
  CHECK_CONTAINS(output, "2 commits");
  CHECK_CONTAINS(output, "Change src/b.cc");
  CHECK(output.find("depends on X") == output.rfind("depends on X"));
}

TEST_CASE("a run that passes two seconds shows its progress, but only on a terminal") {
  SKIP_UNLESS(RunShell("command -v script", ".").status == 0,
              "script, from util-linux, is not installed");
  const CppHistory history;
  history.Commit("README", "Words");
  const std::string command =
      "CXX=$PWD/.git/compiler opcompat changelog --git start.. --ops src/b.cc";
  WriteCompiler(history, "sleep 2.6");
  const std::string shown = history.Shell("script -qec '" + command + "' /dev/null");
  CHECK_CONTAINS(shown, "\rReading commits: 1 of 2 (");
  CHECK_CONTAINS(shown, "   \r#");
  CHECK_LACKS(history.Shell(command), "\r");
}

}  // namespace opcompat
