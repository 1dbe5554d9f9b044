#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

constexpr char kOpsWithNccl[] = R"(REGISTER_OP("Plain").Attr("T: {float, double}");
#if HAVE_NCCL
REGISTER_OP("Reduce").Attr("T: {float, half}").SetShapeFn(Same);
#endif
)";
constexpr char kDirectOp[] =
    "static bool done = (OpRegistry::Global()->Register([](Data* d) { return Fill(d); }), true);\n";

}  // namespace

TEST_CASE("init warns of the ops that undefined macros hide or rename, and names the flags") {
  const TestRepository repository;
  repository.Write("src/a.cc", kOpsWithNccl);
  repository.Write(
      "src/b.cc",
      "#if V > 1\n#define P \"New\"\n#else\n#define P \"Old\"\n#endif\nREGISTER_OP(P \"B\");");
  const std::string output = repository.Shell("opcompat init --ops src");
  CHECK_CONTAINS(output, "warning: undefined macros hide 1 op and rename 1 op");
  CHECK_CONTAINS(output, "-D HAVE_NCCL -D V=2");
  CHECK_CONTAINS(output, "0 errors, 1 warning");
  CHECK_CONTAINS(repository.Shell("opcompat check"),
                 "Not checked against a history: undefined macros hide 1 op");
  CHECK_CONTAINS(
      repository.Shell("rm opcompat.toml *.pbtxt; opcompat init --ops src -D HAVE_NCCL -D V=2"),
      "0 errors, 0 warnings");
}

TEST_CASE("init names the flags to try if every op is hidden") {
  const TestRepository repository;
  repository.Write("src/a.cc",
                   "#if CUDA\nREGISTER_OP(\"A\");\n#if NCCL\nREGISTER_OP(\"B\");\n#endif\n#endif");
  CHECK_CONTAINS(repository.Expect(2, "opcompat init --ops src"),
                 "undefined macros hide 2 ops; try -D CUDA -D NCCL");
}

TEST_CASE("a change inside a hidden registration is reported, even if the macro is waived") {
  const TestRepository repository;
  repository.Write("src/a.cc", kOpsWithNccl);
  repository.Write("opcompat.toml",
                   "ops = 'src'\n[[waiver]]\nrule = 'registration-undecided'\nsubject = "
                   "'HAVE_NCCL'\nreason = 'No NCCL.'");
  if (GENERATE(false, true)) repository.Shell("opcompat update");
  repository.CommitAll("Start");
  const auto after = [&](const std::string& edit) {
    return repository.Shell("git checkout -q .; sed -i '" + edit +
                            "' src/a.cc; opcompat check --base main");
  };
  CHECK_CONTAINS(after("s/, half//"),
                 "warning: Reduce: with -D HAVE_NCCL: T no longer allows half [hidden-op-changed]");
  CHECK_CONTAINS(repository.Shell("opcompat diff main:src src"), "[hidden-op-changed]");
  CHECK_CONTAINS(after("s/Reduce/Sum/"), "warning: Reduce: with -D HAVE_NCCL: the op was removed");
  CHECK_CONTAINS(after("s/\"T: {float, half}\"/Make()/"),
                 "a registration that cannot be read may have changed");
  CHECK_CONTAINS(after("s/half/half, int8/"), "info: Reduce: with -D HAVE_NCCL: T now allows int8");
  CHECK_LACKS(after("s/Same/Other/; s/.Attr/\\n.Attr/"), "hidden-op-changed");
  CHECK_LACKS(after("/^#/d"), "hidden-op-changed");
}

TEST_CASE("an op that only a hidden branch loses is reported") {
  const TestRepository repository;
  repository.Write("a.cc", "#if GPU\nREGISTER_OP(\"A\");\n#else\nREGISTER_OP(\"A\");\n#endif");
  CHECK_CONTAINS(repository.Shell("sed 2d a.cc >b.cc; opcompat diff a.cc b.cc"),
                 "warning: A: with -D GPU: the op was removed");
  CHECK_LACKS(repository.Shell("opcompat diff b.cc b.cc; opcompat diff b.cc a.cc"), "removed");
}

TEST_CASE("a change that a renamed op has under both names is reported once") {
  const TestRepository repository;
  repository.Write("a.cc",
                   "#if V\n#define P \"New\"\n#else\n#define P "
                   "\"Old\"\n#endif\nREGISTER_OP(P).Attr(\"n: int\");");
  const std::string output =
      repository.Expect(1, "sed s/int/float/ a.cc >b.cc; opcompat diff a.cc b.cc");
  CHECK_LACKS(output, "hidden-op-changed");
}

TEST_CASE("an op that may come from the registry itself is unchecked, and not removed") {
  const TestRepository repository;
  repository.Write("src/a.cc", std::string("REGISTER_OP(\"Seen\");\n") + kDirectOp);
  repository.Write("src/b.cc", "REGISTER_OP(\"Read\");");
  repository.Write("ops_history.v1.pbtxt",
                   "op { name: 'Direct' }\nop { name: 'Read' }\nop { name: 'Seen' }\n");
  repository.Write("opcompat.toml", "ops = 'src'");
  repository.CommitAll("Start");
  CHECK_CONTAINS(repository.Shell("opcompat export src"),
                 "src/a.cc:2: warning: an op that is registered through OpRegistry");
  CHECK(FindingKeys(RunForJson({"check"}, repository.path())) ==
        std::set<std::string>{"warning registration-unchecked Direct",
                              "warning registration-undecided  OpRegistry"});
  repository.Shell("opcompat update --check; opcompat changelog ops_history.v1.pbtxt src");

  SECTION("the base shows that an op did not come from there") {
    if (GENERATE(false, true)) repository.Shell("git rm -q *.pbtxt; git commit -qm 'No history'");
    repository.Shell("rm src/b.cc");
    CHECK_CONTAINS(repository.Expect(1, "opcompat check --base main"),
                   "error: Read: the op was removed");
    CHECK_CONTAINS(repository.Expect(1, "opcompat diff main:src src"),
                   "error: Read: the op was removed");
  }
  SECTION("code that names its op is no excuse for another") {
    CHECK_CONTAINS(
        repository.Expect(
            1, "sed -i 's/Fill/OpDefBuilder(\"Other\").Finalize/' src/a.cc; opcompat check"),
        "error: Direct: the op was removed");
  }
  SECTION("a change to that code is reported") {
    CHECK_CONTAINS(
        repository.Shell(
            "echo 'int Fill(Data* d) { return 1; }' >>src/a.cc; opcompat check --base main"),
        "src/a.cc:2: warning: code that registers ops directly is new or changed");
  }
}

}  // namespace opcompat
