// `fork` on whole trees of TensorFlow.

#include <nlohmann/json.hpp>

#include "cli_forks/sample_sources.h"

namespace opcompat {
namespace {

constexpr char kCoreOps[] = "tensorflow/core/ops/math_ops.cc";

// A tree whose first commit has the tag `base`.
class SmallTensorFlow : public TestRepository {
 public:
  SmallTensorFlow() {
    Write(kCoreOps, CppOp("A") + CppOp("B"));
    WriteDtypes("");
    Shell("opcompat export tensorflow/core/ops -o ops.pbtxt; mv ops.pbtxt tensorflow/core/ops");
    Tag("base");
  }

  void WriteDtypes(const std::string& more, int double_number = 2) const {
    Write("tensorflow/core/framework/types.proto",
          "enum DataType {\r\n  DT_FLOAT = 1;  // not DT_FLOAT = 9\r\n  DT_DOUBLE = " +
              std::to_string(double_number) + ";\r\n  DT_FLOAT_REF = 101;\r\n" + more + "}\r\n");
  }

  void Tag(const std::string& name) const {
    CommitAll(name);
    Git({"tag", name});
  }
};

}  // namespace

TEST_CASE("a tree is read from its C++, with the ops of the fork's new files") {
  const SmallTensorFlow tree;
  tree.Shell(Narrow(kCoreOps));
  tree.Write("tensorflow/plugin/ops/own.cc", CppOp("Own"));
  tree.Write("tensorflow/plugin/tests/fake.cc", CppOp("Fake"));
  tree.Write("tensorflow/plugin/odd.cc", CppOp("Odd", ".Attr(AtRunTime(3))"));
  tree.Tag("fork");
  for (const std::string fork : {".", "fork"}) {
    const nlohmann::json report = RunForJson({"fork", fork, "--from", "base"}, tree.path());
    CHECK(report["fork"]["own_ops"] == nlohmann::json{"Own"});
    CHECK(FindingKeys(report) ==
          std::set<std::string>{"error dtype-removed A T", "error dtype-removed B T",
                                "info op-added Own", "warning source-skipped"});
  }
  CHECK_CONTAINS(tree.Shell("opcompat fork tensorflow/core/ops/ops.pbtxt --from base"),
                 "An ops.pbtxt can lag behind the C++");
}

TEST_CASE("the fork's ops are looked for in upstream's new files") {
  const SmallTensorFlow tree;
  tree.Write(kCoreOps, CppOp("A"));
  tree.Write("tensorflow/c/moved.cc", CppOp("B") + CppOp("Own", ".Input(\"y: T\")"));
  tree.Tag("upstream");
  tree.Shell("git checkout -q base");
  tree.Write("tensorflow/plugin/own.cc", CppOp("Own"));
  CHECK(FindingKeys(RunForJson({"fork", ".", "--from", "base", "--onto", "upstream"},
                               tree.path())) == std::set<std::string>{"error fork-collision Own"});
}

TEST_CASE("an op that leaves upstream's C++ is removed only if its ops.pbtxt lost it too") {
  const SmallTensorFlow tree;
  tree.Write(kCoreOps, CppOp("A"));
  tree.Tag("moved");
  const nlohmann::json report =
      RunForJson({"fork", "base", "--from", "base", "--onto", "moved"}, tree.path());
  CHECK(FindingKeys(report) == std::set<std::string>{"warning fork-op-unseen B"});
  CHECK(report["fork"]["base_models_load_on_fork"].is_null());
  tree.Shell("opcompat export tensorflow/core/ops -o ops.pbtxt; mv ops.pbtxt tensorflow/core/ops");
  CHECK_CONTAINS(tree.Expect(1, "opcompat fork base --from base --onto ."),
                 "B: upstream: the op was removed");
}

TEST_CASE("a fork's own dtype collides with the one that upstream gives its number") {
  const SmallTensorFlow tree;
  tree.WriteDtypes("  DT_FLOAT8_E5M2 = 24;\n  DT_FLOAT8_E5M2_REF = 124;\n");
  tree.Tag("upstream");
  tree.WriteDtypes("  DT_POSIT8 = 0x18;\n  DT_POSIT8_REF = 124;\n  DT_FAR = 90;\n");
  const std::string collision = tree.Expect(1, "opcompat fork . --from base --onto upstream");
  CHECK_CONTAINS(
      collision,
      "types.proto:5: error: DT_POSIT8 is 24 in the fork, which is DT_FLOAT8_E5M2 upstream");
  CHECK_CONTAINS(collision, "adds 2 dtypes (DT_FAR and DT_POSIT8)");
  CHECK_CONTAINS(collision, "1 error, 0 warnings");
  CHECK_CONTAINS(tree.Shell("opcompat fork . --from base"),
                 "which is DT_FLOAT8_E5M2 from tf:2.12 on [dtype-number-taken]");

  const auto onto = [&](const std::string& release) {
    return FindingKeys(RunForJson({"fork", ".", "--from", "base", "--onto", release}, tree.path()));
  };
  CHECK(onto("tf:2.12").contains("error fork-collision  DT_POSIT8"));
  CHECK(onto("tf:2.11").contains("warning dtype-number-taken  DT_POSIT8"));
  tree.WriteDtypes("  DT_FLOAT8_E5M2 = 24;\n");
  CHECK_CONTAINS(tree.Shell("opcompat fork . --from base --onto upstream"), "0 errors, 0 warnings");
}

TEST_CASE("a fork must not renumber or drop a dtype") {
  const SmallTensorFlow tree;
  tree.WriteDtypes("", 50);
  CHECK_CONTAINS(tree.Expect(1, "opcompat fork . --from base"),
                 "DT_DOUBLE is 50 in the fork, but 2 in the base");
  tree.Shell("sed -i /DOUBLE/d tensorflow/core/framework/types.proto");
  CHECK_CONTAINS(tree.Expect(1, "opcompat fork . --from base"), "the fork lacks DT_DOUBLE");
}

TEST_CASE("the fork's own types.proto is not taken for the base's") {
  const SmallTensorFlow tree;
  tree.Shell("cp tensorflow/core/ops/ops.pbtxt base.pbtxt");
  CHECK_CONTAINS(tree.Shell("opcompat fork . --from base.pbtxt"),
                 "dtype numbers, with no types.proto for the base");
}

TEST_CASE("a revision stands for the sources that the config names") {
  const TestRepository project;
  project.Write("a/a.cc", CppOp("A"));
  project.CommitAll("upstream");
  project.Write("b/b.cc", CppOp("B"));
  project.Write("unused/c.cc", CppOp("C"));
  project.Write("opcompat.toml", "ops = ['a', 'b']\n");
  CHECK_CONTAINS(project.Shell("opcompat fork . --from HEAD"), "The fork: adds 1 op (B).");
  CHECK_CONTAINS(project.Expect(2, "opcompat fork . --from v9"),
                 "or a revision that this clone has");
}

}  // namespace opcompat
