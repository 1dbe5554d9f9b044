// Checkouts that do not have every file on disk: submodules, sparse checkouts and Git LFS.

#include "project.h"

namespace opcompat {

TEST_CASE("a revision is the outer repository's when the ops are in a submodule") {
  const Project inner(SampleOp("A"), SampleOp("A"));
  const TestRepository outer;
  outer.Shell("git submodule add " + inner.path() + " tf; opcompat init --ops tf/ops.pbtxt");
  outer.CommitAll("base");
  inner.Write(kOps, SampleOp("A", "DT_FLOAT"));
  inner.CommitAll("narrow");
  outer.Shell("git -C tf pull");
  CheckEveryWay(outer, 1, "[dtype-removed]");
  outer.Expect(1, "git diff --submodule HEAD | opcompat check --patch -");
  // Both repositories have a branch of this name.
  outer.Expect(1, "git checkout -b change; git commit -m bump; opcompat check --base main");
}

TEST_CASE("a changed submodule that could hold ops must be checked out") {
  const TestRepository inner;
  inner.Write("a.cc", SampleCpp("Inner"));
  inner.CommitAll("base");
  const TestRepository outer;
  outer.Write("src/a.cc", SampleCpp("Outer"));
  outer.Shell("git submodule add " + inner.path() + " src/vendor; opcompat init --ops src");
  outer.CommitAll("base");
  outer.Write("src/vendor/a.cc", SampleCpp("Inner", "float"));
  outer.Shell("git -C src/vendor commit -am narrow; git commit -am bump");
  outer.Shell("git submodule deinit --all");
  for (const char* command : {"opcompat check", "opcompat check --base HEAD~",
                              "git diff HEAD~ HEAD | opcompat check --patch -"})
    CHECK_CONTAINS(outer.Expect(2, command), "git submodule update --init");
  outer.Expect(1, "git submodule update --init; opcompat check --base HEAD~");
}

TEST_CASE("removing a submodule removes its ops") {
  const TestRepository inner;
  inner.Write("a.cc", SampleCpp("Inner"));
  inner.CommitAll("base");
  const TestRepository outer;
  outer.Write("src/a.cc", SampleCpp("Outer"));
  outer.Shell("git submodule add " + inner.path() + " src/vendor; git add .; git commit -m base");
  outer.Shell("git rm src/vendor");
  CheckEveryWay(outer, 1, "Inner: the op was removed", "--ops src");
}

TEST_CASE("what a sparse checkout leaves out is read from git") {
  const TestRepository project;
  project.Write("src/a/ops.cc", SampleCpp("A"));
  project.Write("src/b/ops.cc", SampleCpp("B"));
  project.Shell("opcompat init --ops src");
  project.CommitAll("base");
  project.Shell("git sparse-checkout set src/a; test ! -e src/b; opcompat check; opcompat update");
  project.Write("src/a/ops.cc", SampleCpp("A", "half, float, double"));
  CheckEveryWay(project, 0, "Checked 2 ops");
  project.Write("src/a/ops.cc", SampleCpp("A", "float"));
  CheckEveryWay(project, 1, "[dtype-removed]");
}

TEST_CASE("files in Git LFS are read from its store") {
  SKIP_UNLESS(RunShell("git lfs version", "").status == 0, "git-lfs is not installed");
  const TestRepository project;
  project.Shell("git lfs install --local; git lfs track '*.pbtxt'");
  project.Write(kOps, SampleOp("A"));
  project.Write(kHistory, SampleOp("A"));
  project.CommitAll("base");
  project.Write(kOps, SampleOp("A") + SampleOp("B"));
  CheckEveryWay(project, 0, "[op-added]");
  project.Write(kOps, SampleOp("A", "DT_FLOAT"));
  CheckEveryWay(project, 1, "[dtype-removed]");
  CHECK_CONTAINS(project.Expect(2, "rm -r .git/lfs/objects; opcompat check --base HEAD"),
                 "git lfs fetch");
}

TEST_CASE("a git object that is missing is an error and not an absent file") {
  const Project project(SampleOp("A"), "");
  project.Write(kOps, SampleOp("A", "DT_FLOAT"));
  project.Shell("id=$(git rev-parse HEAD:ops.pbtxt); rm -f .git/objects/${id:0:2}/${id:2}");
  CHECK_LACKS(project.Expect(2, "opcompat check --base HEAD"), "first adoption");
}

}  // namespace opcompat
