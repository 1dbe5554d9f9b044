// Ops that a comparison leaves out: internal ones, and those that are excluded by name.

#include "cli_forks/sample_sources.h"

namespace opcompat {
namespace {

constexpr char kExcludingConfig[] = "ops = 'src'\n[cpp]\nexclude_ops = ['Odd']\n";

std::string UnreadableOp(const std::string& name) { return CppOp(name, ".Attr(AtRunTime(3))"); }

}  // namespace

TEST_CASE("an internal op is not removed or added where a source leaves such ops out") {
  const TestRepository project;
  project.Write("a.cc", CppOp("_Arg"));
  for (const std::string command : {"diff a.cc tf:2.19", "changelog a.cc tf:2.19"})
    CHECK_CONTAINS(project.Shell("opcompat " + command), "leaves out internal ops");
  project.Write("src/a.cc", CppOp("_Inner") + CppOp("Outer"));
  project.Write("outer.cc", CppOp("Outer"));
  project.Shell("opcompat export outer.cc -o list.pbtxt");
  CHECK_CONTAINS(project.Shell("opcompat diff src list.pbtxt"), "0 errors, 0 warnings, 0 infos");
  CHECK_CONTAINS(project.Shell("opcompat diff list.pbtxt src"), "0 errors, 0 warnings, 0 infos");

  project.Shell("opcompat update --ops tf:2.19+a.cc");
  CHECK_CONTAINS(project.Shell("opcompat check --ops tf:2.19"), "internal ops: _Arg.");
  CHECK_CONTAINS(project.Shell("opcompat update --check --ops tf:2.19"), "is up to date");
}

TEST_CASE("an internal op is removed if the other side would have had it") {
  const TestRepository project;
  project.Write("src/a.cc", CppOp("_Inner") + CppOp("Outer"));
  project.Shell("opcompat export src -o old.pbtxt");
  project.CommitAll("base");
  project.Write("src/a.cc", CppOp("Outer"));
  project.Shell("opcompat export src -o new.pbtxt");
  for (const std::string sides :
       {"HEAD:src src", "old.pbtxt new.pbtxt", "old.pbtxt src", "tf:2.19+HEAD:src tf:2.19+src"})
    CHECK_CONTAINS(project.Expect(1, "opcompat diff " + sides), "_Inner: the op was removed");
}

TEST_CASE("an unreadable op can be excluded by name, and each report says so") {
  const TestRepository project;
  project.Write("src/a.cc", CppOp("Plain") + UnreadableOp("Odd"));
  CHECK_CONTAINS(project.Expect(2, "opcompat init --ops src"), "give --exclude-op Odd");
  CHECK_CONTAINS(project.Shell("opcompat init --ops src --exclude-op Odd"), "[op-excluded]");
  CHECK_CONTAINS(project.Shell("cat opcompat.toml"), "exclude_ops = [\"Odd\"]");
  CHECK_LACKS(project.Shell("cat ops_history.v1.pbtxt"), "Odd");
  project.CommitAll("base");
  for (const std::string command : {"check", "check --base HEAD", "update --check",
                                    "diff HEAD:src src", "coverage --kernels tf:2.19"}) {
    INFO(command);
    CHECK_CONTAINS(project.Shell("opcompat " + command), "src/a.cc:2: info: Odd: not checked");
  }
  for (const std::string command : {"changelog HEAD:src src", "export src", "show Plain"})
    CHECK_CONTAINS(project.Shell("opcompat " + command), "excluded by name: Odd.");
  CHECK_CONTAINS(project.Expect(2, "opcompat verify"), "[op-excluded]");
  CHECK_LACKS(project.Shell("opcompat export src 2>/dev/null"), "Odd");
  CHECK_CONTAINS(project.Expect(2, "opcompat show Odd"), "is excluded by name");

  project.Write("src/b.cc", UnreadableOp("Other"));
  CHECK_CONTAINS(project.Expect(2, "opcompat check"), "cannot read the registration of Other");
}

TEST_CASE("excluding an op hides neither its removal nor a break that can be read") {
  const TestRepository project;
  project.Write("opcompat.toml", kExcludingConfig);
  project.Write("src/plain.cc", CppOp("Plain"));
  project.Write("src/odd.cc", CppOp("Odd"));
  project.Shell("opcompat update; " + Narrow("src/odd.cc"));
  CHECK_CONTAINS(project.Expect(1, "opcompat check"), "[dtype-removed]");
  project.Shell("rm src/odd.cc");
  CHECK_CONTAINS(project.Expect(1, "opcompat check"), "[op-removed]");
  project.Write("src/odd.cc", UnreadableOp("Odd"));
  CHECK_CONTAINS(project.Shell("opcompat check"), "warning: Odd: not compared");
  CHECK_CONTAINS(project.Shell("opcompat update"), "is up to date");
}

}  // namespace opcompat
