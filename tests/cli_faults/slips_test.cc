// A slip on the command line loses no file, and gets a message that names it.

#include "support/catch.h"
#include "support/program.h"
#include "support/sample_ops.h"

namespace opcompat {
namespace {

// Ops in C++ and as a list, with a history of two entries, all committed.
class SlipProject : public TestRepository {
 public:
  SlipProject() {
    Write("src/a.cc", "#include \"a.inc\"\n");
    Write("src/a.inc", "REGISTER_OP(\"A\").Input(\"x: T\").Attr(\"T: {half, float}\");\n");
    Write("ops.pbtxt", SampleOp("A"));
    Write("ops_history.v1.pbtxt", SampleOp("A", "DT_FLOAT") + SampleOp("A"));
    Write("past.pbtxt", SampleOp("A", "DT_FLOAT") + SampleOp("A"));
    Write("model.pbtxt", "node { name: 'x' op: 'NoOp' }\n");
    Write("list.txt", "A\n");
    Write("change.diff", "--- a/list.txt\n+++ b/list.txt\n@@ -1 +1 @@\n-A\n+B\n");
    Shell("ln -s ops_history.v1.pbtxt link.txt");
    CommitAll("base");
  }
};

}  // namespace

TEST_CASE("no output replaces an input or a history") {
  const SlipProject project;
  for (const std::string command : {
           "export src -o ops_history.v1.pbtxt",
           "export src -o past.pbtxt",
           "export src -o link.txt",
           "export ops.pbtxt -o ops.pbtxt",
           "changelog ops_history.v1.pbtxt src -o ops_history.v1.pbtxt",
           "show A -o ops.pbtxt",
           "verify --ops tf:2.19 --op Neg --emit-cases ops_history.v1.pbtxt",
           "check -o src/a.cc",
           "check --ops src --staged -o src/a.inc",
           "update --history new -o new",
           "init --config new.toml --history new.toml",
           "check --ops src --format json=src/a.inc",
           "check --patch change.diff -o change.diff",
           "coverage --list list.txt -o list.txt",
           "model model.pbtxt --against tf:2.19 --strip-defaults -o ops_history.v1.pbtxt",
           "update --ops ops_history.v1.pbtxt --history ops.pbtxt",
           "update --ops past.pbtxt --history ops.pbtxt",
       }) {
    project.Expect(2, "opcompat " + command);
    INFO(command);
    CHECK(project.Git({"status", "--porcelain"}).empty());
  }
}

TEST_CASE("nothing is written into the folder of a SavedModel that is read") {
  const TestRepository project;
  project.Write("in/saved_model.pbtxt",
                "meta_graphs { graph_def { node { name: 'x' op: 'NoOp' } } }");
  project.CommitAll("model");
  for (const std::string output :
       {"--strip-defaults -o in", "--strip-defaults -o in/copy", "-o in/report.txt",
        "--strip-defaults -o in/../in/saved_model.pbtxt"}) {
    CHECK_CONTAINS(project.Expect(2, "opcompat model in " + output), "would change an input");
    CHECK(project.Git({"status", "--porcelain"}).empty());
  }
}

TEST_CASE("an output may replace an earlier output") {
  const SlipProject project;
  CHECK_LACKS(project.Shell("for time in 1 2; do opcompat export src -o ops.pbtxt; "
                            "opcompat check --format json=report.json; done"),
              "error:");
}

TEST_CASE("update deletes the temporary files that a killed one left") {
  const SlipProject project;
  project.Write(".opcompat-0123abcd.tmp", "op {");
  project.Shell("opcompat update");
  CHECK(project.Git({"status", "--porcelain"}).empty());
}

TEST_CASE("a slip gets a message that names it") {
  const SlipProject project;
  const auto [status, command, words] = GENERATE(table<int, std::string, std::string>({
      {0, "opcompat check -o report.sarif", "add --format sarif"},
      {2, "opcompat check --base HEAD~9", "no such ancestor"},
      {1, "opcompat check --base HEAD --history psat.pbtxt", "there is no history at psat.pbtxt"},
      {2, "opcompat check main", "use --base main"},
      {2, "opcompat check --base main..HEAD", "range"},
      {2, "opcompat check --base main --staged", "not both"},
      {2, "gzip -k ops.pbtxt; opcompat diff ops.pbtxt.gz ops.pbtxt", "gzip"},
      {2, "tar cf model.tar model.pbtxt; opcompat model model.tar", "archive"},
      {0, "opcompat coverage --ops tf:2.19 --device cpu --op Neg", "CPU: 1 op"},
      {0, "opcompat model model.pbtxt --tf 2.4", "--against tf:2.4"},
      {0, "opcompat check -D X", "-D X has no effect"},
      {0, "opcompat check --ops src --exclude nothing.cc", "matches no file"},
      {0, "opcompat check --ops src -I nowhere", "names no folder"},
      {0, "opcompat update --accept-breaking A", "--accept-breaking A has no effect"},
      {0, "opcompat verify --ops tf:2.19 --op Neg --emit-cases c.jsonl --format json",
       "--format has no effect"},
  }));
  CHECK_CONTAINS(project.Expect(status, command), words);
}

TEST_CASE("an extension in capitals chooses the same format") {
  const SlipProject project;
  CHECK(project
            .Shell("opcompat export ops.pbtxt -o a.pb; opcompat export ops.pbtxt -o B.PB;"
                   "cmp a.pb B.PB")
            .empty());
}

TEST_CASE("a revision, a Python or the wrong folder gets a hint") {
  const TestRepository project;
  project.Write("src/a.cc", "REGISTER_OP(\"A\");\n");
  project.Write("env/bin/python", "");
  project.Write("g.pbtxt", "node { name: 'n' op: 'NoOp' }");
  project.Shell("opcompat init --ops src; git add .; git commit -qm a; git tag v1");
  CHECK_CONTAINS(project.Expect(2, "opcompat diff v1 src"), "write v1:PATH");
  CHECK_CONTAINS(project.Expect(2, "opcompat diff installed src"), "opcompat capture installed");
  CHECK_CONTAINS(project.Expect(2, "opcompat model g.pbtxt --against env"), "opcompat capture env");
  CHECK_CONTAINS(project.Expect(2, "cd src; opcompat check"), "use --config ../opcompat.toml");
}

TEST_CASE("a check of a fork's ops.pbtxt says that the C++ was not read") {
  const TestRepository fork;
  fork.Write("tensorflow/core/ops/ops.pbtxt", "op { name: 'A' }\n");
  fork.Write("tensorflow/core/ops/a.cc", "REGISTER_OP(\"B\");\n");
  CHECK_CONTAINS(fork.Shell("opcompat init; opcompat check"), "ops.pbtxt was not read");
}

}  // namespace opcompat
