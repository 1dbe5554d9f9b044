// The base is read with its own config and headers.

#include "project.h"

namespace opcompat {
namespace {

constexpr char kOpWithTypesFromHeader[] =
    "#include \"types.h\"\nREGISTER_OP(\"A\").Input(\"x: T\").Attr(\"T: \" TYPES);\n";

std::string TypesHeader(const std::string& dtypes) {
  return "#define TYPES \"{" + dtypes + "}\"\n";
}

}  // namespace

TEST_CASE("excluding the file of a deleted op hides nothing") {
  const TestRepository project;
  project.Write("src/kept.cc", SampleCpp("Kept"));
  project.Write("src/old.cc", SampleCpp("Old"));
  project.Shell("opcompat init --ops src --exclude other.cc");
  project.CommitAll("base");
  project.Shell("rm src/old.cc; sed -i s/other.cc/old.cc/ opcompat.toml");
  CheckEveryWay(project, 1, "[op-removed]");
}

TEST_CASE("a define in the config that turns an op off removes it") {
  const TestRepository project;
  project.Write("src/a.cc", SampleCpp("Kept") + "#if WITH_B\n" + SampleCpp("B") + "#endif\n");
  project.Shell("opcompat init --ops src -D WITH_B=1");
  project.CommitAll("base");
  project.Shell("sed -i s/WITH_B=1/WITH_B=0/ opcompat.toml");
  CheckEveryWay(project, 1, "[op-removed]");
}

TEST_CASE("a config that points at other headers changes the ops") {
  const TestRepository project;
  project.Write("src/a.cc", kOpWithTypesFromHeader);
  project.Write("wide/types.h", TypesHeader("half, float"));
  project.Write("narrow/types.h", TypesHeader("float"));
  project.Shell("opcompat init --ops src -I wide");
  project.CommitAll("base");
  project.Shell("sed -i s/wide/narrow/ opcompat.toml");
  CheckEveryWay(project, 1, "[dtype-removed]");
}

TEST_CASE("a header that moves to another include folder is compared with its old self") {
  const TestRepository project;
  project.Write("old/src/a.cc", kOpWithTypesFromHeader);
  project.Write("old/include/types.h", TypesHeader("half, float"));
  if (GENERATE(false, true)) project.Shell("opcompat update --ops old/src -I old/include");
  project.CommitAll("base");
  project.Git({"mv", "old", "new"});
  CheckEveryWay(project, 0, "0 errors", "--ops new/src -I new/include");
  project.Write("new/include/types.h", TypesHeader("float"));
  CheckEveryWay(project, 1, "[dtype-removed]", "--ops new/src -I new/include");
}

TEST_CASE("today's config cannot prove that the base had a fault") {
  const TestRepository project;
  project.Write("src/a.cc", SampleCpp("Kept") + "#if WITH_B\n" + SampleCpp("B") + "#endif\n");
  project.Shell("opcompat update --ops src -D WITH_B=1");
  project.CommitAll("base");
  project.Shell("opcompat init --ops src -D WITH_B=0");
  CheckEveryWay(project, 1, "[op-removed]");
}

TEST_CASE("a config that points at a copy hides nothing that the original loses") {
  const Project project(SampleOp("A") + SampleOp("B"), SampleOp("A") + SampleOp("B"));
  project.Shell("cp ops.pbtxt copy.pbtxt; opcompat init --ops copy.pbtxt");
  project.Write(kOps, SampleOp("A"));
  CheckEveryWay(project, 1, "[op-removed]");
}

TEST_CASE("a fault that rests on a generated header is not pre-existing") {
  const TestRepository project;
  project.Write(".gitignore", "generated/\n");
  project.Write("src/a.cc", kOpWithTypesFromHeader);
  project.Write("generated/types.h", TypesHeader("half, float"));
  project.Shell("opcompat init --ops src -I generated");
  project.CommitAll("base");
  project.Write("generator", "1\n");
  CheckEveryWay(project, 0, "0 errors");
  project.Write("generated/types.h", TypesHeader("float"));
  CheckEveryWay(project, 1, "[dtype-removed]");
}

TEST_CASE("the ops of a generated source cannot be judged without a history") {
  const TestRepository project;
  project.Write(".gitignore", "generated.cc\n");
  project.Write("src/a.cc", SampleCpp("A"));
  project.Write("src/generated.cc", SampleCpp("B"));
  project.CommitAll("base");
  project.Write("generator", "1\n");
  CheckEveryWay(project, 2, "src/generated.cc, which is not in git", "--ops src");
}

TEST_CASE("a fault that the base's own C++ shows is pre-existing") {
  const TestRepository project;
  project.Write("src/a.cc", SampleCpp("A"));
  project.Shell("opcompat init --ops src");
  project.Write("src/a.cc", SampleCpp("A", "float"));
  project.CommitAll("base");
  project.Write("src/b.cc", SampleCpp("B"));
  CheckEveryWay(project, 0, "1 pre-existing");
}

}  // namespace opcompat
