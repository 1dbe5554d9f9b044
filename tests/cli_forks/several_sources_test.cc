#include "cli_forks/sample_sources.h"

namespace opcompat {
namespace {

// A repository with the op A in a/ and the op B in b/.
class TwoFolders : public TestRepository {
 public:
  explicit TwoFolders(const std::string& config = "ops = ['a', 'b']\n") {
    Write("a/a.cc", CppOp("A"));
    Write("b/b.cc", CppOp("B"));
    if (!config.empty()) Write("opcompat.toml", config);
    CommitAll("base");
  }

  void CheckEachWay(int status, const std::string& words, const std::string& flags = "") const {
    Shell("git add --all");
    for (const std::string way : {"opcompat check --base HEAD ", "opcompat check --staged ",
                                  "git diff HEAD | opcompat check --patch - "}) {
      INFO(way);
      CHECK_CONTAINS(Expect(status, way + flags), words);
    }
  }
};

}  // namespace

TEST_CASE("the ops of two folders share one history") {
  const TwoFolders project;
  CHECK_CONTAINS(project.Shell("opcompat update"), "Appended 2 ops: A, B");
  CHECK_CONTAINS(project.Shell("opcompat check"), "Checked 2 ops in a+b");
  project.Shell(Narrow("b/b.cc"));
  CHECK_CONTAINS(project.Expect(1, "opcompat check"), "b/b.cc:1: error: B: T no longer allows");
}

TEST_CASE("a break in the second source is found at a base, in the index and in a patch") {
  for (const std::string flags : {"", "--ops a --ops b", "--ops a+b"}) {
    const TwoFolders project(flags.empty() ? "ops = ['a', 'b']\n" : "");
    project.Shell(Narrow("b/b.cc"));
    project.CheckEachWay(1, "B: T no longer allows double", flags);
  }
}

TEST_CASE("an op may move from one source to another") {
  const TwoFolders project;
  project.Shell("cat b/b.cc >>a/a.cc; echo '// Nothing is left.' >b/b.cc");
  project.CheckEachWay(0, "b: warning: this source has no ops");
  project.Shell(Narrow("a/a.cc"));
  project.CheckEachWay(1, "B: T no longer allows double");
}

TEST_CASE("taking a source off the config's list removes its ops") {
  const TwoFolders project;
  project.Write("opcompat.toml", "ops = ['a']\n");
  project.CheckEachWay(1, "B: the op was removed");
}

TEST_CASE("a source that is renamed is compared with its old place") {
  const TwoFolders project("");
  project.Write("b/gone.cc", CppOp("Gone"));
  project.CommitAll("more");
  project.Shell("git mv b c; git rm -qf c/gone.cc; " + Narrow("c/b.cc"));
  project.CheckEachWay(1, "B: T no longer allows double", "--ops a+c");
  project.CheckEachWay(1, "Gone: the op was removed", "--ops a+c");
}

TEST_CASE("a generated source among several gives no verdict without a history") {
  const TwoFolders project("");
  project.Shell("echo built.pbtxt >.gitignore; opcompat export b -o built.pbtxt");
  CHECK_CONTAINS(project.Expect(2, "opcompat check --base HEAD --ops a+built.pbtxt"),
                 "built.pbtxt, which is not in git");
}

TEST_CASE("a release may be one of the sources") {
  const TwoFolders project("");
  project.Shell(Narrow("b/b.cc"));
  const std::string report = project.Expect(1, "opcompat check --base HEAD --ops tf:2.19+b");
  CHECK_CONTAINS(report, "1 error, 0 warnings, 0 infos");
  CHECK_CONTAINS(project.Shell("opcompat show B --ops tf:2.19+b"), "x: T");
  CHECK_CONTAINS(project.Shell("opcompat show AddV2 --ops tf:2.19+b"), "tf:2.19");
}

TEST_CASE("every command takes A+B") {
  const TwoFolders project("");
  project.Shell(Narrow("b/b.cc"));
  project.CommitAll("narrow");
  for (const std::string before : {"HEAD~:a+HEAD~:b", "HEAD~:a+b"}) {
    CHECK_CONTAINS(project.Expect(1, "opcompat diff " + before + " a+b"), "B: T no longer");
    CHECK_CONTAINS(project.Shell("opcompat changelog " + before + " a+b"), "double");
  }
  CHECK_CONTAINS(project.Shell("opcompat changelog --git HEAD~..HEAD --ops a+b"), "double");
  CHECK_CONTAINS(project.Expect(2, "opcompat changelog --git HEAD~..HEAD --ops a+c"), "found no c");
  CHECK(project.Shell("opcompat export a+b | grep -c '^op {'") == "2\n");
  CHECK_CONTAINS(project.Expect(2, "opcompat verify --ops a+b"), "Untested in A and B");
  project.Write("a/kernel.cc", "REGISTER_KERNEL_BUILDER(Name(\"A\").Device(DEVICE_CPU), K);\n");
  CHECK_CONTAINS(project.Shell("opcompat coverage --ops a --ops b"), "B: no CPU kernel");
  project.Shell("opcompat init --ops a+b");
  CHECK_CONTAINS(project.Shell("cat opcompat.toml"), "ops = [\"a\", \"b\"]\n");
  CHECK_CONTAINS(project.Shell("opcompat check"), "2 ops in a+b against 2 entries");
}

TEST_CASE("a plus sign in a name does not split it") {
  const TwoFolders project("");
  project.Shell("git mv a c++; git mv b x+y");
  project.CommitAll("rename");
  project.Shell("git tag v1+cuda");
  CHECK_CONTAINS(project.Shell("opcompat diff v1+cuda:c+++x+y x+y+c++"),
                 "Compared v1+cuda:c+++v1+cuda:x+y (2 ops) with x+y+c++ (2 ops)");
  CHECK_CONTAINS(project.Expect(2, "opcompat export g++/ops"), "cannot read g++/ops");
  CHECK_CONTAINS(project.Expect(2, "opcompat export x+y+"), "needs a source on each side");
}

TEST_CASE("an op that two sources have counts once only if it is the same op") {
  const TwoFolders project;
  project.Shell("opcompat update; opcompat export a -o a.pbtxt");
  CHECK_CONTAINS(project.Shell("opcompat check --ops a+b+a.pbtxt+a/a.cc"), "Checked 2 ops");
  project.Write("b/again.cc", CppOp("A"));
  CHECK_CONTAINS(project.Expect(1, "opcompat check"), "[op-duplicated]");
  project.Shell(Narrow("b/again.cc"));
  CHECK_CONTAINS(project.Expect(2, "opcompat diff a+b a"), "op A differs from the one at a/a.cc:1");
}

TEST_CASE("sources with different histories are not checked against just one of them") {
  const TwoFolders project;
  project.Shell("opcompat update a --ops a; opcompat update b --ops b");
  CHECK_CONTAINS(project.Expect(2, "opcompat check"), "the sources have different histories");
}

}  // namespace opcompat
