#include "base/file.h"
#include "cli_forks/sample_sources.h"
#include "support/sample_ops.h"

namespace opcompat {
namespace {

// A project whose branches `ours` and `theirs` both start from `main`.
class TwoBranches : public TestRepository {
 public:
  TwoBranches(const std::string& path, const std::string& text, const std::string& init_flags) {
    Write(path, text);
    Shell("opcompat init " + init_flags);
    CommitAll("base");
    Shell("git branch ours; git branch theirs");
  }

  void Change(const std::string& branch, const std::string& path, const std::string& text,
              const std::string& update_flags = "") const {
    Git({"checkout", "-q", branch});
    Write(path, text);
    Shell("opcompat update " + update_flags);
    CommitAll(branch);
  }

  void InstallDriver() const {
    Shell(
        "git config merge.opcompat.driver 'opcompat merge %O %A %B %P'\n"
        "echo '*.pbtxt merge=opcompat' >.git/info/attributes");
  }

  void CheckGateAccepts() const {
    for (const std::string command :
         {"update --check", "check --staged", "check --base ours", "check --base theirs", "check"})
      CHECK_CONTAINS(Shell("opcompat " + command), "0 errors, 0 warnings");
  }

  std::string Text(const std::string& file) const { return ReadFile(path() + "/" + file); }
};

std::string OpWithAttr(const std::string& name, const std::string& type = "int",
                       const std::string& value = "i: 1") {
  return SampleOp(
      "A", "DT_FLOAT",
      "attr { name: '" + name + "' type: '" + type + "' default_value { " + value + " } }");
}

}  // namespace

TEST_CASE("two branches each add an op, and the history conflicts") {
  for (const std::string operation : {"merge", "rebase", "cherry-pick"}) {
    INFO(operation);
    const TwoBranches project("src/a.cc", CppOp("Base"), "--ops src");
    project.Change("theirs", "src/t.cc", "REGISTER_OP(\"Theirs\").Input(\"y: int32\");\n");
    project.Change("ours", "src/m.cc", CppOp("Mine"));
    project.Expect(1, "git " + operation + " theirs");
    CHECK_CONTAINS(project.Shell("opcompat merge"), "ops_history.v1.pbtxt has 3 entries of 3 ops");
    project.CheckGateAccepts();
    project.Shell("GIT_EDITOR=true git " + operation + " --continue");
    project.CheckGateAccepts();
  }
}

TEST_CASE("both branches change one op in ops.pbtxt and in its history") {
  for (const std::string flags : {"", "--history compat/ops_history_v2", "--history signatures"}) {
    for (const bool has_driver : {false, true}) {
      INFO(flags << " " << has_driver);
      const TwoBranches project("ops.pbtxt", SampleOp("A", "DT_FLOAT"), flags);
      project.Change("theirs", "ops.pbtxt", OpWithAttr("a") + SampleOp("B"));
      project.Change("ours", "ops.pbtxt", OpWithAttr("b", "bool", "b: true") + SampleOp("C"));
      if (has_driver) project.InstallDriver();
      project.Expect(has_driver ? 0 : 1, "git merge --no-commit theirs");
      if (!has_driver) CHECK_CONTAINS(project.Shell("opcompat merge"), "were combined in A");
      project.CheckGateAccepts();
      CHECK_CONTAINS(project.Shell("opcompat show A"), "entry 4");
      project.Shell("git commit --no-edit");
      project.CheckGateAccepts();
    }
  }
}

TEST_CASE("a merged history ends with the op as the resolved C++ has it") {
  const std::string a = ".Attr(\"a: int = 1\")", b = ".Attr(\"b: bool = true\")";
  const TwoBranches project("src/a.cc", CppOp("A"), "--ops src");
  project.Change("theirs", "src/a.cc", CppOp("A", a));
  project.Change("ours", "src/a.cc", CppOp("A", b));
  project.Expect(1, "git merge theirs");
  project.Write("src/a.cc", CppOp("A", b + a));
  CHECK_CONTAINS(project.Shell("opcompat merge"), "Left for you to resolve: src/a.cc.");
  project.Shell("git add src");
  project.CheckGateAccepts();

  // If the C++ loses one side's change, the history does not.
  project.Shell("git merge --abort");
  project.Expect(1, "git merge theirs");
  project.Shell("git checkout --ours src/a.cc; opcompat merge");
  CHECK_CONTAINS(project.Expect(1, "opcompat check"), "attr 'a' was removed");
}

TEST_CASE("a collision fails the merge and leaves the files as they were") {
  for (const bool has_driver : {false, true}) {
    const TwoBranches project("ops.pbtxt", SampleOp("A", "DT_FLOAT"), "");
    project.Change("theirs", "ops.pbtxt", OpWithAttr("mode"));
    project.Change("ours", "ops.pbtxt", OpWithAttr("mode", "string", "s: 'fast'"));
    if (has_driver) project.InstallDriver();
    project.Expect(1, "git merge theirs");
    const std::string state = "cat *.pbtxt; git ls-files --unmerged", before = project.Shell(state);
    CHECK_CONTAINS(project.Expect(1, "opcompat merge --fail-on never"),
                   "A: both sides add attr 'mode', with different types [merge-collision]");
    CHECK(project.Shell(state) == before);
  }
}

TEST_CASE("an op that one branch removes and the other changes is a collision") {
  const TwoBranches project("ops.pbtxt", SampleOp("A", "DT_FLOAT") + SampleOp("B"),
                            "--history past");
  project.Change("theirs", "ops.pbtxt", OpWithAttr("k") + SampleOp("B"));
  project.Change("ours", "ops.pbtxt", SampleOp("B"), "--accept-breaking A");
  project.Expect(1, "git merge theirs");
  CHECK_CONTAINS(project.Expect(1, "opcompat merge"),
                 "past/A.pbtxt:2: error: A: one side removes the op");
}

TEST_CASE("merge keeps the checkout's line ends, and never overwrites a resolution by hand") {
  const TwoBranches project("ops.pbtxt", SampleOp("A"), "");
  project.Change("theirs", "ops.pbtxt", SampleOp("A") + SampleOp("B"));
  project.Change("ours", "ops.pbtxt", SampleOp("A") + SampleOp("C"));
  project.Expect(1, "git -c core.autocrlf=true merge theirs");
  project.Write("ops.pbtxt", SampleOp("ByHand"));
  CHECK_CONTAINS(project.Expect(2, "opcompat merge"),
                 "ops.pbtxt has been edited since the conflict");
  CHECK(project.Text("ops.pbtxt") == SampleOp("ByHand"));
  CHECK_CONTAINS(project.Text("ops_history.v1.pbtxt"), "<<<<<<<");
  project.Shell("git checkout --merge ops.pbtxt; mkdir sub; cd sub; opcompat merge");
  CHECK(project.Text("ops.pbtxt") == SampleOp("A") + SampleOp("B") + SampleOp("C"));
  CHECK(project.Text("ops_history.v1.pbtxt").starts_with("op {\r\n"));
}

TEST_CASE("conflict markers that were committed by mistake are resolved") {
  const TwoBranches project("ops.pbtxt", SampleOp("A"), "");
  CHECK_CONTAINS(project.Shell("opcompat merge"), "Nothing was merged");
  project.Change("theirs", "ops.pbtxt", SampleOp("A") + SampleOp("B"));
  project.Change("ours", "ops.pbtxt", SampleOp("A") + SampleOp("C", "DT_INT32"));
  project.Expect(1, "git merge theirs");
  project.CommitAll("markers");
  CHECK_CONTAINS(project.Shell("opcompat merge"), "was resolved from its markers");
  CHECK(project.Text("ops_history.v1.pbtxt") ==
        SampleOp("A") + SampleOp("B") + SampleOp("C", "DT_INT32"));
}

// The second of two commits is moved before the first, and the two are merged again.
TEST_CASE("two of TensorFlow's commits merge into the file that they gave one after the other") {
  SKIP_WITHOUT_SHARED();
  const std::vector<TsvRow> commits = ReadTsv(SharedPath("history/commits.tsv"));
  const TempFolder folder;
  int merged = 0;
  for (std::size_t index = 1; index < commits.size(); index += 14) {
    const std::string first = commits[index - 1].at("tag"), second = commits[index].at("tag");
    INFO(second);
    const auto write = [&](const std::string& name, const std::string& commit) {
      return folder.Write(name,
                          RunGit({"show", commit + ":" + kTensorFlowHistory}, TensorFlowCommits()));
    };
    write("base", first + "~");
    write("moved", first + "~");
    const std::string ours = write("ours", first), expected = write("expected", second);
    if (RunShell("opcompat merge ours moved expected ops_history.pbtxt", folder.path()).status == 1)
      continue;
    REQUIRE(RunShell("opcompat merge base ours moved ops_history.pbtxt", folder.path()).status ==
            0);
    const bool is_same = ReadFile(ours) == ReadFile(expected);
    CHECK(is_same);
    ++merged;
  }
  CHECK(merged >= 15);
}

TEST_CASE("a merge driver that cannot finish leaves our file as it was") {
  const TempFolder folder;
  std::string many;
  for (int index = 0; index < 20; ++index) many += SampleOp("B" + std::to_string(index));
  folder.Write("base", "");
  const std::string ours = folder.Write("ours", SampleOp("A"));
  folder.Write("theirs", many);
  folder.Write("cut", many.substr(0, 50));
  for (const std::string script :
       {"ulimit -f 1; opcompat merge base ours theirs", "opcompat merge base ours cut",
        "opcompat merge theirs ours base", "truncate -s 257M huge; opcompat merge base ours huge",
        "opcompat merge base ours"}) {
    INFO(script);
    CHECK(RunShell(script, folder.path()).status == 2);
    CHECK(ReadFile(ours) == SampleOp("A"));
  }
  CHECK(RunShell("opcompat merge base ours theirs", folder.path()).status == 0);
  CHECK(ReadFile(ours) == SampleOp("A") + many);
}

TEST_CASE("merge keeps an edit by hand also while a marker is left") {
  const TwoBranches project("ops.pbtxt", SampleOp("A"), "");
  project.Change("theirs", "ops.pbtxt", SampleOp("A") + SampleOp("B"));
  project.Change("ours", "ops.pbtxt", SampleOp("A") + SampleOp("C"));
  project.Expect(1, "git merge theirs");
  project.Shell("echo '# Ask first.' >>ops.pbtxt");
  CHECK_CONTAINS(project.Expect(2, "opcompat merge"), "has been edited since the conflict");
  CHECK_CONTAINS(project.Text("ops.pbtxt"), "# Ask first.");
  project.Shell("git checkout --conflict=diff3 ops.pbtxt; opcompat merge");
}

TEST_CASE("a file that both sides add with CRLF keeps it") {
  const TwoBranches project("ops.pbtxt", SampleOp("A"), "");
  for (const std::string branch : {"theirs", "ours"}) {
    project.Git({"checkout", "-q", branch});
    project.Write("new/ops.pbtxt", fmt::format("op {{ name: 'Of_{}' }}\r\n", branch));
    project.CommitAll(branch);
  }
  project.Expect(1, "git -c merge.conflictStyle=diff3 merge theirs");
  project.Shell("opcompat merge");
  CHECK(project.Text("new/ops.pbtxt") == "op { name: 'Of_ours' }\r\nop { name: 'Of_theirs' }\r\n");
}

TEST_CASE("a full disk leaves a conflict as it was") {
  const TwoBranches project("ops.pbtxt", SampleOp("A"), "");
  const std::string comment = "# " + std::string(3000, 'x') + "\n";
  project.Change("theirs", "ops.pbtxt", SampleOp("A") + comment + SampleOp("B"));
  project.Change("ours", "ops.pbtxt", SampleOp("A") + SampleOp("C"));
  project.Expect(1, "git merge theirs");
  const std::string state = "cat *.pbtxt; ls -A; git ls-files -u", before = project.Shell(state);
  CHECK_CONTAINS(project.Expect(2, "ulimit -f 2; opcompat merge"), "cannot write");
  CHECK(project.Shell(state) == before);
}

TEST_CASE("a conflict in the config is named as one") {
  const TwoBranches project("ops.pbtxt", SampleOp("A"), "");
  project.Write("opcompat.toml", "<<<<<<< HEAD\nops = 'a'\n=======\nops = 'b'\n>>>>>>> theirs\n");
  CHECK_CONTAINS(project.Expect(2, "opcompat merge"), "merge-conflict marker");
}

}  // namespace opcompat
