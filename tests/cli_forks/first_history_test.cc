#include "cli_forks/sample_sources.h"

namespace opcompat {
namespace {

class TaggedProject : public TestRepository {
 public:
  void Release(const std::string& tag, const std::string& code) const {
    Write("src/a.cc", code);
    CommitAll(tag);
    Git({"tag", tag});
  }

  std::string EntryCount() const { return Shell("grep -c '^op {' ops_history.v1.pbtxt"); }
};

}  // namespace

TEST_CASE("a history is started from tags, in the order of their commits") {
  const TaggedProject project;
  project.Release("v1.2", CppOp("A"));
  project.Release("v1.10", CppOp("A", ".Attr(\"n: int = 1\")"));
  const std::string report = project.Shell("opcompat init --ops src --from $(git tag)");
  CHECK_CONTAINS(report, "starts from v1.2 and v1.10, in that order");
  CHECK_CONTAINS(report, "0 errors, 0 warnings");
  CHECK(project.EntryCount() == "2\n");
  CHECK_CONTAINS(project.Shell("opcompat update --check"), "is up to date");
}

TEST_CASE("init reports the breaks that were shipped, and leaves a history that passes") {
  const TaggedProject project;
  project.Release("v1", CppOp("Gone") + CppOp("Broken") + CppOp("Mended"));
  project.Release("v2", CppOp("Broken", ".Input(\"y: T\")") + CppOp("Mended", ".Attr(\"k: int\")"));
  project.Release("v3",
                  CppOp("Broken", ".Input(\"y: T\")") + CppOp("Mended", ".Attr(\"k: int = 0\")"));
  const std::string report = project.Shell("opcompat init --ops src --from v1 v2 v3");
  CHECK_CONTAINS(report, "Gone: shipped in v2: the op was removed [op-removed]");
  CHECK_CONTAINS(report, "Broken: shipped in v2");
  CHECK_CONTAINS(report, "0 errors, 3 warnings");
  // Mended loads the graphs of v1 again, so that entry is kept.
  CHECK(project.EntryCount() == "4\n");
  CHECK_CONTAINS(project.Shell("opcompat check"), "0 errors, 0 warnings, 0 infos");
}

TEST_CASE("init says which of several sources a past release lacks") {
  const TaggedProject project;
  project.Release("v1", CppOp("A"));
  project.Write("more/b.cc", CppOp("B"));
  CHECK_CONTAINS(project.Shell("opcompat init --ops src+more --from v1"),
                 "v1 has no more, so only src was read there");
  CHECK(project.EntryCount() == "2\n");
}

TEST_CASE("init does not accept a break that no release has") {
  const TaggedProject project;
  project.Release("v1", CppOp("A"));
  project.Shell(Narrow("src/a.cc"));
  CHECK_CONTAINS(project.Expect(1, "opcompat init --ops src --from v1"), "in no release yet");
  CHECK_CONTAINS(project.Expect(1, "opcompat check"), "[dtype-removed]");
}

TEST_CASE("init writes nothing if a past release cannot be used") {
  const TaggedProject project;
  project.Release("v1", CppOp("A"));
  project.Shell("git mv src lib");
  CHECK_CONTAINS(project.Expect(2, "opcompat init --ops lib --from v1"), "name them as v1:PATH");
  CHECK_CONTAINS(project.Expect(2, "opcompat init --ops lib --from v9"), "unknown revision 'v9'");
  project.Shell("test ! -e opcompat.toml; opcompat init --ops lib --history past --from v1:src");
  CHECK_CONTAINS(project.Shell("cat past/A.pbtxt; rm opcompat.toml"), "DT_DOUBLE");
  CHECK_CONTAINS(project.Expect(2, "opcompat init --ops lib --history past --from v1:src"),
                 "past exists already");
}

TEST_CASE("a fix on an old branch is not the last release, whenever it was tagged") {
  const TaggedProject project;
  project.Release("v1.9", CppOp("A"));
  project.Release("v1.10", CppOp("A") + CppOp("B"));
  project.Shell("git checkout -qb old v1.9");
  project.Release("v1.9.1", "// Fixed.\n" + CppOp("A"));
  project.Shell("git checkout -q main");
  project.Write("src/a.cc", CppOp("A"));
  const std::string report = project.Expect(1, "opcompat init --ops src --from $(git tag)");
  CHECK_CONTAINS(report, "starts from v1.9, v1.9.1 and v1.10, in that order");
  CHECK_CONTAINS(project.Expect(1, "opcompat check"), "B: the op was removed");
}

TEST_CASE("a change cannot hide a break by editing the config's macros") {
  const TaggedProject project;
  project.Write("src/a.cc", CppOp("A"));
  project.Shell("opcompat init --ops src");
  project.CommitAll("base");
  project.Write("src/a.cc",
                "#ifdef OLD\n" + CppOp("A") + "#else\n" +
                    "REGISTER_OP(\"A\").Input(\"x: T\").Attr(\"T: {float}\");\n#endif\n");
  project.Shell("sed -i '/^\\[cpp]/a define = [\"OLD\"]' opcompat.toml");
  const std::string report = project.Shell("opcompat check --base main");
  CHECK_CONTAINS(report, "warning: A: with the base's [cpp] settings: ");
  CHECK_CONTAINS(report, "The change edits the config's [cpp] settings.");
}

}  // namespace opcompat
