#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

using Keys = std::set<std::string>;

constexpr char kScaleOp[] = R"src(#include "include/attrs.h"
REGISTER_OP("Scale")
    .Attr(FACTOR);
)src";

void WriteFactor(const TempFolder& folder, const std::string& spec) {
  folder.Write("include/attrs.h", "#define FACTOR \"" + spec + "\"\n");
}

void Replace(const std::string& path, const std::string& from, const std::string& to) {
  std::string text = ReadFile(path);
  WriteFileAtomically(path, text.replace(text.find(from), from.size(), to));
}

}  // namespace

TEST_CASE("a revision is read with the headers that it had") {
  const TestRepository repository;
  repository.Write("src/deep/scale.cc", kScaleOp);
  WriteFactor(repository, "factor: float = 1");
  repository.CommitAll("Add Scale");
  WriteFactor(repository, "factor: float = 2");

  for (const std::vector<std::string>& command :
       std::vector<std::vector<std::string>>{{"diff", "main:src", "src"},
                                             {"diff", "HEAD:src/deep/scale.cc", "src/"},
                                             {"check", "--ops", "src", "--base", "main"}}) {
    const nlohmann::json report = RunForJson(command, repository.path());
    REQUIRE(FindingKeys(report) == Keys{"error default-changed Scale factor"});
    CHECK(report["findings"][0]["location"] ==
          nlohmann::json{{"path", "src/deep/scale.cc"}, {"line", 3}});
  }
}

TEST_CASE("a patch to C++ is judged") {
  const TestRepository repository;
  const std::string file =
      repository.Write("src/a.cc", "REGISTER_OP(\"A\")\n.Attr(\"n: int = 1\");\n");
  repository.CommitAll("Add A");
  Replace(file, " = 1", "");
  repository.Write("change.patch", repository.Git({"diff"}));
  CHECK(FindingKeys(RunForJson({"check", "--ops", "src", "--patch", "change.patch"},
                               repository.path())) == Keys{"error default-removed A n"});
}

TEST_CASE("a cut-off registration is no removed op") {
  const TempFolder folder;
  folder.Write("old.cc", R"(REGISTER_OP("A"); REGISTER_OP("B");)");
  folder.Write("new.cc", "REGISTER_OP(\"A\");\nREGISTER_OP(\"B\").Inp");
  const ProcessResult result = RunOpcompat({"diff", "old.cc", "new.cc"}, folder.path());
  CHECK(result.status == 2);
  CHECK(result.output.empty());
  CHECK_CONTAINS(result.errors, "new.cc:2: cannot read the registration of B: it is cut off");
}

TEST_CASE("what was not read is in the report once, or on standard error") {
  const TestRepository repository;
  repository.Write("src/a.cc", "REGISTER_OP(\"A\");\n#if EXTRA\nREGISTER_OP(\"B\");\n#endif\n");
  repository.Write("src/a_test.cc", "REGISTER_OP(\"OnlyForTests\");");
  repository.Write("src/b_test.cc", "int main() {}");
  repository.Write("src/vendor/c.cc", "REGISTER_OP(Unreadable());");
  std::filesystem::create_directory_symlink(".", repository.path() + "/src/loop");
  repository.CommitAll("Start");
  repository.Write("opcompat.toml", "[cpp]\nexclude = 'src/vendor'");

  const nlohmann::json report =
      RunForJson({"check", "--ops", "src", "--base", "main"}, repository.path());
  CHECK(FindingKeys(report) ==
        Keys{"warning registration-undecided B EXTRA", "info source-skipped"});
  CHECK(report["summary"]["warnings"] == 1);
  CHECK(report["summary"]["infos"] == 3);
  CHECK_CONTAINS(RunOpcompat({"export", "src"}, repository.path()).errors,
                 "src/a.cc:2: warning: B: the registration depends on EXTRA, which is not defined");
  CHECK_CONTAINS(RunOpcompat({"export", "src", "-DEXTRA"}, repository.path()).output, "\"B\"");
}

TEST_CASE("an op that is registered twice is a finding") {
  const TempFolder folder;
  folder.Write("src/a.cc", "REGISTER_OP(\"A\");");
  folder.Write("src/B.CPP", "REGISTER_OP(\"A\");");
  CHECK(FindingKeys(RunForJson({"diff", "src/a.cc", "src"}, folder.path())) ==
        Keys{"error op-duplicated A"});
  CHECK_CONTAINS(RunOpcompat({"export", "src"}, folder.path()).errors, "[op-duplicated]");
}

TEST_CASE("type classes follow the chosen release") {
  const TempFolder folder;
  folder.Write("a.cc", R"(REGISTER_OP("A").Attr("T: realnumbertype");)");
  CHECK_CONTAINS(RunOpcompat({"export", "a.cc"}, folder.path()).output, "DT_BFLOAT16");
  folder.Write("opcompat.toml", "[cpp]\ntf = '1.1'");
  ProcessResult old = RunOpcompat({"export", "a.cc"}, folder.path());
  CHECK_CONTAINS(old.output, "DT_HALF");
  CHECK_LACKS(old.output, "DT_BFLOAT16");
  CHECK_CONTAINS(RunOpcompat({"export", "a.cc", "--tf", "2.4"}, folder.path()).output,
                 "DT_BFLOAT16");
}

TEST_CASE("the config can neither name a compiler nor pass it a flag") {
  const TempFolder folder;
  folder.Write("a.cc", "REGISTER_OP(\"A\");");
  for (const char* line :
       {"compiler = 'sh'", "flags = ['-O2']", "define = ['-fplugin=x.so']", "define = ['@more']"}) {
    folder.Write("opcompat.toml", std::string("[cpp]\n") + line);
    const ProcessResult result = RunOpcompat({"export", "a.cc"}, folder.path());
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.errors, "opcompat.toml:2");
  }
}

TEST_CASE("init keeps the settings that the first history was read with") {
  const TempFolder folder;
  folder.Write("src/a.cc", "#include <name.h>\n#if EXTRA\nREGISTER_OP(NAME SUFFIX);\n#endif");
  folder.Write("generated/name.h", "#define NAME \"A\"");
  CHECK(RunOpcompat(
            {"init", "--ops", "src", "-Igenerated", "-DEXTRA", "-DSUFFIX=\"B\"", "--tf", "2.15"},
            folder.path())
            .status == 0);
  CHECK(FindingKeys(RunForJson({"check"}, folder.path())).empty());
  CHECK_CONTAINS(ReadFile(folder.path() + "/opcompat.toml"), "tf = \"2.15\"");
}

TEST_CASE("a compiler that is missing or says nothing is an error") {
  const TempFolder folder;
  folder.Write("a.cc", "REGISTER_OP(\"A\");");
  ::setenv("CXX", "no-such-compiler", 1);
  CHECK_CONTAINS(RunOpcompat({"export", "a.cc"}, folder.path()).errors,
                 "cannot run no-such-compiler");
  ::setenv("CXX", "true", 1);
  CHECK_CONTAINS(RunOpcompat({"export", "a.cc"}, folder.path()).errors, "true stopped early");
  ::unsetenv("CXX");
}

TEST_CASE("the example library passes, and fails once it breaks a saved graph") {
  const TempFolder copy;
  std::filesystem::copy(SourcePath("examples/custom-ops"), copy.path(),
                        std::filesystem::copy_options::recursive);
  CHECK(RunOpcompat({"check"}, copy.path()).status == 0);
  CHECK(RunOpcompat({"update", "--check"}, copy.path()).status == 0);
  CHECK(FindingKeys(RunForJson({"coverage"}, copy.path())) ==
        Keys{"warning kernel-missing Signal>MovingAverage T",
             "warning kernel-missing Signal>ZeroCrossings T"});

  Replace(copy.path() + "/src/ops/common.h", " = 'zero'", "");
  const ProcessResult result = RunOpcompat({"check"}, copy.path());
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.output, "ops/signal_ops.cc:12: error: Signal>MovingAverage");
}

TEST_CASE("coverage gives no verdict while a kernel is unreadable") {
  const TempFolder folder;
  folder.Write("k.cc", "REGISTER2(UnaryOp, CPU, \"Abs\", f, float, Posit);");
  const ProcessResult result = RunOpcompat({"coverage", "--kernels", "k.cc"}, folder.path());
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.output, "k.cc:1: error: Abs: cannot read a kernel's registration");
  CHECK_LACKS(result.output, "kernel-missing");
}

TEST_CASE("the config adds names for lists") {
  const TempFolder folder;
  folder.Write("ops.def", "OP(Logistic)\nOP(MyAbs)\nOP(MyFused)\n");
  CHECK(RunOpcompat({"coverage", "--list", "ops.def"}, folder.path()).status == 1);
  folder.Write("opcompat.toml",
               "[coverage]\nlist = 'ops.def'\n[coverage.names]\nMyAbs = 'Abs'\nMyFused = []");
  CHECK(FindingKeys(RunForJson({"coverage"}, folder.path())).empty());
}

TEST_CASE("a change to a header outside the ops counts in a patch and in a changelog") {
  const TestRepository repository;
  repository.Write("src/scale.cc", kScaleOp);
  WriteFactor(repository, "factor: float = 1");
  repository.CommitAll("Add Scale");
  WriteFactor(repository, "factor: float");
  repository.CommitAll("Drop the default");
  CHECK_CONTAINS(
      RunOpcompat({"changelog", "--git", "HEAD^..", "--ops", "src"}, repository.path()).output,
      "Drop the default");
  repository.Write("change.patch", repository.Git({"diff", "HEAD^"}));
  repository.Git({"checkout", "-q", GENERATE("main", "main^")});
  const nlohmann::json report =
      RunForJson({"check", "--ops", GENERATE("src", "src/scale.cc"), "--patch", "change.patch"},
                 repository.path());
  REQUIRE(FindingKeys(report) == Keys{"error default-removed Scale factor"});
  CHECK(report["findings"][0]["preexisting"] == false);
}

TEST_CASE("a patch that moves a file out of the ops does not pass") {
  const TestRepository repository;
  repository.Write("src/a.cc", "REGISTER_OP(\"A\");\n");
  repository.Write("src/b.cc", "REGISTER_OP(\"B\");\n");
  repository.CommitAll("Add A and B");
  repository.Git({"mv", "src/b.cc", "b.cc"});
  repository.CommitAll("Move B");
  const std::string patch = repository.Git({"diff", "-M", "HEAD^"});
  repository.Git({"checkout", "-q", GENERATE("main", "main^")});
  CHECK(RunOpcompat({"check", "--ops", "src", "--patch", "-"}, repository.path(), patch).status ==
        1);
}

TEST_CASE("a submodule is read at the commit that the revision has it at") {
  const TestRepository repository;
  repository.Write("src/a.cc", "REGISTER_OP(\"A\");\n");
  const std::string inner = repository.path() + "/src/inner";
  const auto commit = [&](const std::string& text) {
    repository.Write("src/inner/b.cc", text);
    RunGit({"init", "-q"}, inner);
    RunGit({"add", "."}, inner);
    RunGit({"commit", "-qm", "Change B"}, inner);
    repository.CommitAll("Take B");
  };
  commit("REGISTER_OP(\"B\").Attr(\"k: int\");\n");
  commit("REGISTER_OP(\"B\");\n");
  CHECK(FindingKeys(RunForJson({"check", "--ops", "src", "--base", "HEAD^"}, repository.path())) ==
        Keys{"error attr-removed B k"});
  std::filesystem::remove_all(inner + "/.git");
  CHECK(FindingKeys(RunForJson({"diff", "HEAD^:src", "HEAD:src"}, repository.path())) ==
        Keys{"info source-skipped"});
}

TEST_CASE("a fork's dtype is read once it is declared") {
  const TempFolder folder;
  folder.Write("a.cc",
               R"(REGISTER_OP("A").Input("x: posit16").Attr("T: {float, posit16} = DT_POSIT16");)");
  folder.Write(
      "a.pbtxt",
      "op { name: 'A' input_arg { name: 'x' type: DT_POSIT16 } attr { name: 'T' type: 'type' "
      "default_value { type: DT_POSIT16 } allowed_values { list { type: [DT_FLOAT, DT_POSIT16] } } "
      "} }");
  CHECK_CONTAINS(RunOpcompat({"export", "a.cc"}, folder.path()).errors, "-D DT_POSIT16");
  CHECK(RunForJson({"diff", "a.pbtxt", "a.cc", "-D", "DT_POSIT16"}, folder.path())["findings"]
            .empty());
}

TEST_CASE("C and HIP files are read too") {
  const TempFolder folder;
  folder.Write("src/a.c",
               "void f() { b = TF_NewOpDefinitionBuilder(\"A\"); TF_RegisterOpDefinition(b, s); }");
  folder.Write("src/b.hip", "REGISTER_OP(\"B\");");
  CHECK(RunOpcompat({"export", "src"}, folder.path()).output ==
        "op {\n  name: \"A\"\n}\nop {\n  name: \"B\"\n}\n");
}

}  // namespace opcompat
