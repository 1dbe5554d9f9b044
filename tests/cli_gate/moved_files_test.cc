// Changes to where the ops and the history are, and to how the history is stored.

#include "project.h"

namespace opcompat {

TEST_CASE("ops that move to another folder and file are no first adoption") {
  const TestRepository project;
  project.Write("src/my_ops.cc", SampleCpp("A") + SampleCpp("B"));
  project.CommitAll("base");
  project.Shell("rm -r src");
  project.Write("csrc/ops.cc", SampleCpp("A", "float") + SampleCpp("B"));
  // The move is not staged yet.
  project.Expect(1, "opcompat check --ops csrc --base HEAD");
  CheckEveryWay(project, 1, "[dtype-removed]", "--ops csrc");
}

TEST_CASE("a list of ops is followed whatever its old name was") {
  const TestRepository project;
  project.Write("signatures.txt", SampleOp("A"));
  project.CommitAll("base");
  project.Shell("rm signatures.txt");
  project.Write(kOps, SampleOp("A", "DT_FLOAT"));
  CheckEveryWay(project, 1, "[dtype-removed]");
}

TEST_CASE("an empty history file at the base is like none") {
  const Project project(SampleOp("A"), "\n");
  project.Write(kOps, SampleOp("A", "DT_FLOAT"));
  CheckEveryWay(project, 1, "[dtype-removed]");
}

TEST_CASE("a history folder that was cut short does not outrank the whole history") {
  const Project project(SampleOp("A") + SampleOp("Z"), SampleOp("A") + SampleOp("Z"));
  project.Write("ops_history_v2/A.pbtxt", SampleOp("A"));
  project.Write(kOps, SampleOp("A") + SampleOp("Z", "DT_FLOAT"));
  CHECK_CONTAINS(project.Expect(1, "opcompat check"), "[history-outranked]");
  project.Expect(1, "opcompat update");
  project.Shell("test ! -e ops_history_v2/Z.pbtxt");
}

TEST_CASE("an empty history folder at the base outranks nothing") {
  const Project project(SampleOp("A"), SampleOp("A"));
  project.Write("ops_history_v2/.gitkeep", "");
  project.CommitAll("empty folder");
  project.Write(kOps, SampleOp("A", "DT_FLOAT"));
  CheckEveryWay(project, 1, "[dtype-removed]");
}

TEST_CASE("a deleted file of a history folder is reported under its own name") {
  const Project project(SampleOp("A") + SampleOp("B"), "");
  project.Shell("opcompat update --history ops_history_v2");
  project.CommitAll("history");
  project.Shell("rm ops_history_v2/B.pbtxt");
  CheckEveryWay(project, 1, "ops_history_v2/B.pbtxt");
}

TEST_CASE("taking conflict markers out of the history passes but dropping an entry does not") {
  const std::string ops = SampleOp("A") + SampleOp("B") + SampleOp("C");
  const Project project(ops, SampleOp("A") + "<<<<<<< HEAD\n" + SampleOp("B") + "=======\n" +
                                 SampleOp("C") + ">>>>>>> other\n");
  project.Write(kHistory, ops);
  CheckEveryWay(project, 0, "0 errors");
  project.Write(kHistory, SampleOp("B") + SampleOp("C"));
  CheckEveryWay(project, 1, "[history-rewritten]");
}

TEST_CASE("a deletion that a patch only names is not passed over") {
  const TestRepository folder;
  folder.Write("a/ops.pbtxt", SampleOp("A") + SampleOp("B"));
  folder.Shell("opcompat update a --history a/ops_history_v2; cp -r a b");
  folder.Write("b/ops.pbtxt", SampleOp("A"));
  folder.Shell("rm b/ops_history_v2/B.pbtxt; diff -ru a b >only.patch || true");
  folder.Shell("git diff --no-index -D a b >short.patch || true");
  for (const std::string patch : {"only.patch", "short.patch"}) {
    CHECK_CONTAINS(folder.Expect(1, "cd a; opcompat check --patch ../" + patch), "[op-removed]");
    CHECK_CONTAINS(folder.Expect(2, "cd b; opcompat check --patch ../" + patch), "diff -ruN");
  }
}

TEST_CASE("a history file that a patch makes as a copy rewrites nothing") {
  const Project project(SampleOp("A"), "");
  project.Shell("opcompat update --history ops_history_v2");
  project.CommitAll("history");
  project.Write(kOps, SampleOp("A") + SampleOp("B"));
  project.Shell("opcompat update; git add --all; git diff -C -C HEAD >.git/copy.patch");
  project.Shell("grep 'copy from' .git/copy.patch; opcompat check --patch .git/copy.patch");
  project.Shell("git reset --hard; opcompat check --patch .git/copy.patch");
}

TEST_CASE("a commit message may have lines that look like a diff") {
  const Project project(SampleOp("A"), SampleOp("A"));
  project.Write(kOps, SampleOp("A") + SampleOp("B"));
  project.CommitAll("Add B\n\n--- before\n+++ after");
  CHECK_CONTAINS(project.Shell("git format-patch -1 --stdout | opcompat check --patch -"),
                 "[op-added]");
}

}  // namespace opcompat
