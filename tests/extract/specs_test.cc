#include <cstdlib>

#include "base/subprocess.h"
#include "base/text.h"
#include "extract/registration/op_spec.h"
#include "pbtxt/text_writer.h"
#include "random_specs.h"
#include "registry/validity.h"
#include "release/catalog.h"
#include "support/catch.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

// The attr as text, or "refused".
std::string ReadAttrSpec(const std::string& spec, const BuildDtypes& dtypes = {}) try {
  pb::OpDef op;
  op.set_name("Spec");
  *op.add_attr() = ParseAttrSpec(spec, dtypes).def;
  return FindInvalidParts(MakeOpEntry(op, {})).empty() ? OneLineText(op.attr(0)) : "refused";
} catch (const Error&) {
  return "refused";
}

}  // namespace

TEST_CASE("attr specs that TensorFlow's builder refuses are refused") {
  const std::string spec =
      GENERATE("a: float = 0.5f", "a: int = 0x10", "a: bool = t", "a: {float8_e5m2, float}",
               "a: int = 001", "a: list(int) = [1, 2,]", "a: list(type) = [DT_FLOAT ]",
               "a: string = 'a' 'b'", "a: string = '\\e'", "a: int = 1;", "a: realnumerictype",
               "a: shape = { dim { size: 1 }, dim { size: 2 } }");
  INFO(spec);
  CHECK(ReadAttrSpec(spec) == "refused");
}

TEST_CASE("attr specs are read as TensorFlow's builder reads them") {
  CHECK_CONTAINS(ReadAttrSpec("a: int = 010"), "i: 10");
  CHECK_CONTAINS(ReadAttrSpec("a: int = +1"), "i: 1");
  CHECK_CONTAINS(ReadAttrSpec("a: float = 0x10"), "f: 16");
  CHECK_CONTAINS(ReadAttrSpec("a: float = -Inf # note"), "f: -inf");
  CHECK_CONTAINS(ReadAttrSpec("a: string = '\\X41\\101\\u0041'"), "s: \"AAA\"");
  CHECK_CONTAINS(ReadAttrSpec("a: type = DT_FLOAT8_E5M2"), "type: DT_FLOAT8_E5M2");
}

// OPCOMPAT_TEST_SPECS sets the number of specs for a longer run.
TEST_CASE("generated attr specs are read as a real TensorFlow reads them") {
  SKIP_WITHOUT_RUNTIME();
  const char* setting = std::getenv("OPCOMPAT_TEST_SPECS");
  std::vector<std::string> specs(
      ParseInteger<std::size_t>(setting != nullptr ? setting : "").value_or(2000));
  RandomSpecs random(19);
  std::string input;
  for (std::string& spec : specs) input.append(spec = random.Next()) += '\0';
  const ProcessResult real =
      RunProcess({{OPCOMPAT_REAL_BUILDER, RealRuntime()}}, input, std::chrono::minutes(14));
  pb::OpList ops;
  REQUIRE(real.status == 0);
  REQUIRE(ops.ParseFromString(real.output));
  std::map<std::string, std::string> accepted;
  for (const pb::OpDef& op : ops.op()) {
    if (GlobMatches("Spec[0-9]*", op.name())) accepted[op.name()] = OneLineText(op.attr(0));
  }
  CHECK(accepted.size() > specs.size() / 4);
  CHECK(accepted.size() < specs.size() * 3 / 4);

  const BuildDtypes dtypes{TypeClassesOf(*Catalog().Find("2.19").release)};
  for (std::size_t index = 0; index < specs.size(); ++index) {
    INFO(Printable(specs[index]));
    CHECK(ReadAttrSpec(specs[index], dtypes) ==
          accepted.try_emplace("Spec" + std::to_string(index), "refused").first->second);
  }
}

}  // namespace opcompat
