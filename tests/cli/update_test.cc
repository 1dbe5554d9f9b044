#include "base/file.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/sample_ops.h"

namespace opcompat {

TEST_CASE("update starts a history and refuses a break until it is accepted") {
  const TempFolder project;
  const std::string history = project.path() + "/ops_history.v1.pbtxt";
  const auto update = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), "update");
    return RunOpcompat(flags, project.path());
  };
  project.Write("ops.pbtxt", SampleOp("A"));
  CHECK(update({"--check"}).status == 1);
  CHECK_FALSE(std::filesystem::exists(history));
  CHECK(update({}).status == 0);
  CHECK(update({"--check"}).status == 0);

  project.Write("ops.pbtxt", SampleOp("A", "DT_FLOAT") + SampleOp("B"));
  const ProcessResult refusal = update({});
  CHECK(refusal.status == 1);
  CHECK_CONTAINS(refusal.output, "run: opcompat update --accept-breaking A\n");
  CHECK(ReadFile(history) == SampleOp("A"));

  const ProcessResult accepted = update({"--accept-breaking", "A"});
  CHECK(accepted.status == 0);
  CHECK_CONTAINS(accepted.output,
                 "Dropped entry 1 of 1 of A (ops_history.v1.pbtxt:1)\nAppended 2 ops: A, B\n");
  CHECK(ReadFile(history) == SampleOp("A", "DT_FLOAT") + SampleOp("B"));
}

TEST_CASE("update keeps a file for each op in a folder") {
  const TempFolder project;
  const std::string folder = project.path() + "/ops_history_v2/";
  project.Write("ops_history_v2/A.pbtxt", "op { name: 'A' }\r\n");
  project.Write("ops_history_v2/Gone.pbtxt", "op { name: 'Gone' }\r\n");
  project.Write("ops.pbtxt", "op { name: 'A' is_stateful: true } op { name: 'Ns>B' }");
  CHECK(RunOpcompat({"update", "--accept-breaking", "G*"}, project.path()).status == 0);
  CHECK(ReadFile(folder + "A.pbtxt") ==
        "op { name: 'A' }\r\nop {\r\n  name: \"A\"\r\n  is_stateful: true\r\n}\r\n");
  CHECK(ReadFile(folder + "Ns>B.pbtxt") == "op {\r\n  name: \"Ns>B\"\r\n}\r\n");
  CHECK_FALSE(std::filesystem::exists(folder + "Gone.pbtxt"));

  project.Write("ops.pbtxt",
                "op { name: 'A' is_stateful: true } op { name: 'Ns>B' } op { name: '_/../x' }");
  CHECK_CONTAINS(RunOpcompat({"update"}, project.path()).errors, "cannot be that of a file");
}

TEST_CASE("export sorts and merges sources and goes through binary unchanged") {
  const TempFolder project;
  project.Write("one.pbtxt", SampleOp("C") + SampleOp("A"));
  project.Write("two.pbtxt", SampleOp("B") + SampleOp("A"));
  CHECK(RunOpcompat({"export", "one.pbtxt", "two.pbtxt", "-o", "all.pb"}, project.path()).status ==
        0);
  CHECK(RunOpcompat({"export", "all.pb"}, project.path()).output ==
        SampleOp("A") + SampleOp("B") + SampleOp("C"));

  project.Write("two.pbtxt", SampleOp("A", "DT_INT8"));
  CHECK(RunOpcompat({"export", "one.pbtxt", "two.pbtxt"}, project.path()).errors ==
        "opcompat: error: two.pbtxt:1: op A differs from the one at one.pbtxt:18\n");
}

}  // namespace opcompat
