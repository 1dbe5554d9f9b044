#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

constexpr char kTypesPath[] = "tensorflow/core/framework/types.h";
constexpr char kRealOp[] = R"(REGISTER_OP("Twice").Input("x: T").Attr("T: realnumbertype");)";

// The dtypes in what `export` writes, without their "DT_".
std::string ExportedDtypes(const TestRepository& repository, const std::string& arguments) {
  return repository.Shell("opcompat export " + arguments + " | sed -n 's/.*type: DT_//p' | xargs");
}

}  // namespace

TEST_CASE("a fork that takes its own dtype out of a type class fails") {
  const TestRepository repository;
  repository.Write(kTypesPath,
                   "constexpr DataTypeSet kRealNumberTypes = ToSet(DT_FLOAT) | ToSet(DT_POSIT16);");
  repository.Write("tensorflow/core/ops/a.cc", kRealOp);
  repository.Write("opcompat.toml", GENERATE("", "[cpp]\ntf = '2.19'"));
  // Upstream's history does not have the fork's dtype.
  if (GENERATE(false, true))
    repository.Shell(
        "sed 's/realnumbertype/{float}/' tensorflow/core/ops/a.cc >old.cc; opcompat export old.cc "
        "-o ops_history.v1.pbtxt");
  repository.CommitAll("Add posits");
  repository.Write(kTypesPath, "constexpr DataTypeSet kRealNumberTypes = ToSet(DT_FLOAT);");
  repository.Shell("git diff >change.patch");
  for (const char* command : {"check --ops tensorflow/core/ops --base main",
                              "check --ops tensorflow/core/ops --patch change.patch",
                              "diff main:tensorflow/core/ops/a.cc tensorflow"}) {
    const std::string output = repository.Expect(1, std::string("opcompat ") + command);
    CHECK_CONTAINS(output, "T no longer allows posit16 [dtype-removed]");
    CHECK_LACKS(output, "--tf");
  }
}

TEST_CASE("a dtype that leaves types.proto is removed from the ops that still list it") {
  const TestRepository repository;
  repository.Write("tensorflow/core/framework/types.proto", "DT_FLOAT = 1;\nDT_POSIT16 = 24;\n");
  repository.Write("tensorflow/core/ops/a.cc", R"(REGISTER_OP("A").Attr("T: {float, posit16}");)");
  repository.CommitAll("Add posits");
  const std::string output =
      repository.Expect(1,
                        "sed -i /POSIT/d tensorflow/core/*/types.proto; opcompat check --ops "
                        "tensorflow/core/ops --base main");
  CHECK_CONTAINS(output, "T no longer allows posit16 [dtype-removed]");
  CHECK_CONTAINS(output, "T lists posit16, which the tree's types.proto lacks");
}

TEST_CASE("a tree's headers give its dtypes, their names and their order") {
  const TestRepository repository;
  repository.Write(
      "tensorflow/core/framework/types.proto",
      "\xef\xbb\xbf"
      "enum DataType {\r\n DT_FLOAT = 1;\r\n DT_WIDE = 24; // DT_OLD = 9\r\n DT_NARROW = 25;\r\n}");
  repository.Write("tensorflow/core/framework/types.cc",
                   R"(if (sp == "w" || sp == "w64") { *dt = DT_WIDE; })");
  repository.Write(kTypesPath, R"(namespace tensorflow {
#if !defined(IS_MOBILE_PLATFORM)
    constexpr DataTypeSet kOwn = ToSet(DT_NARROW) | ToSet(DT_WIDE);
    const DataTypeSet kRealNumberTypes = kOwn | ToSet(DT_FLOAT) | ToSet(DT_FLOAT);
#else
    const DataTypeSet kRealNumberTypes = ToSet(DT_FLOAT);
#endif
    inline const DataTypeSet& RealNumberTypes() { return kRealNumberTypes; }
    MATCH_TYPE_AND_ENUM(own::Wide, DT_WIDE);
    })");
  repository.Write("tensorflow/core/ops/a.cc", std::string(kRealOp) + R"(
    REGISTER_OP("Use").Input("x: narrow").Attr("T: {w64} = DT_WIDE");
    REGISTER_KERNEL_BUILDER(Name("Use").Device(DEVICE_CPU).TypeConstraint<Wide>("T"), K);
    REGISTER_KERNEL_BUILDER(Name("Twice").Device(DEVICE_CPU).TypeConstraint("T", RealNumberTypes()), K);)");
  CHECK(ExportedDtypes(repository, "tensorflow/core/ops") ==
        "FLOAT WIDE NARROW NARROW WIDE WIDE\n");
  CHECK(ExportedDtypes(repository, "tensorflow/core/ops -D IS_MOBILE_PLATFORM") ==
        "FLOAT NARROW WIDE WIDE\n");
  CHECK_CONTAINS(repository.Shell("opcompat coverage --ops tensorflow/core/ops"),
                 "0 errors, 0 warnings");
}

TEST_CASE("an old tree has its classes in types.cc, and one with neither has its release's") {
  const TestRepository repository;
  repository.Write("tensorflow/core/ops/a.cc", kRealOp);
  repository.Write("tensorflow/core/public/version.h",
                   "#define TF_MAJOR_VERSION 1\n#define TF_MINOR_VERSION\t1\n");
  CHECK(ExportedDtypes(repository, "tensorflow") ==
        "FLOAT DOUBLE INT32 INT64 UINT8 INT16 INT8 UINT16 HALF\n");
  repository.Write(kTypesPath, "DataTypeVector RealNumberTypes();");
  repository.Write("tensorflow/core/framework/types.cc",
                   "DataTypeVector RealNumberTypes() { return {DT_INT32, DT_FLOAT}; }");
  CHECK(ExportedDtypes(repository, "tensorflow") == "INT32 FLOAT\n");
}

TEST_CASE("the headers in an include folder count unless a release is named") {
  const TestRepository repository;
  repository.Write("src/a.cc", kRealOp);
  repository.Write(std::string("tf/") + kTypesPath,
                   "const DataTypeSet kRealNumberTypes = ToSet(DT_HALF);");
  CHECK(ExportedDtypes(repository, "src -I tf") == "HALF\n");
  CHECK_CONTAINS(ExportedDtypes(repository, "src -I tf --tf 2.4"), "BFLOAT16");
}

TEST_CASE("a type class that cannot be read with certainty is reported") {
  const TestRepository repository;
  repository.Write("tensorflow/core/ops/a.cc", kRealOp);
  repository.Write(kTypesPath,
                   GENERATE("\nconst DataTypeSet kRealNumberTypes = Without(kAll, DT_BOOL);",
                            "\nconst DataTypeSet& RealNumberTypes();"));
  CHECK_CONTAINS(repository.Shell("opcompat export tensorflow"),
                 "types.h:2: warning: cannot read realnumbertype");
  repository.Write(kTypesPath,
                   "const DataTypeSet kRealNumberTypes = ToSet(DT_FLOAT)\n#if POSITS\n| "
                   "ToSet(DT_POSIT8)\n#endif\n;");
  CHECK_CONTAINS(repository.Shell("opcompat export tensorflow"),
                 "types.h:2: warning: a type class depends on POSITS");
  CHECK(ExportedDtypes(repository, "tensorflow -D POSITS") == "FLOAT POSIT8\n");
}

TEST_CASE("a finding that a guessed release causes names --tf") {
  const TestRepository repository;
  repository.Write("a.cc", R"(REGISTER_OP("A").Attr("T: {numbertype, bool}");)");
  repository.Shell("opcompat export a.cc --tf 2.4 -o old.pbtxt; sed 's/, bool//' a.cc >b.cc");
  const std::string output = repository.Expect(1, "opcompat diff a.cc old.pbtxt");
  CHECK_CONTAINS(output, "numbertype was read as in TensorFlow 2.19; --tf 2.11 differs");
  CHECK_CONTAINS(repository.Shell("opcompat diff old.pbtxt a.cc"),
                 "1 finding may come from a guess");
  CHECK_LACKS(repository.Expect(1, "opcompat diff a.cc old.pbtxt --tf 2.19"), "guess");
  CHECK_LACKS(repository.Expect(1, "opcompat diff a.cc b.cc"), "guess");
}

}  // namespace opcompat
