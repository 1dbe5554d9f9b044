#include "kernels/case_file.h"

#include <limits>
#include <string>

#include "run_op.h"
#include "support/catch.h"

namespace opcompat {
namespace {

constexpr char kLeakyCase[] = R"({"op":"LeakyRelu","attrs":{"T":"DT_HALF","alpha":2},)"
                              R"("inputs":[{"dtype":"DT_HALF","shape":[1],"hex":"00bc"}],)"
                              R"("outputs":[{"dtype":"DT_HALF","shape":[1],"hex":"00c0"}]})";

std::string ErrorInCases(const std::string& text) {
  return ErrorOf([&] { ParseCases(text, "c.jsonl"); });
}

std::string ErrorInTensor(const std::string& tensor) {
  return ErrorInCases(R"({"op":"Neg","error":"","inputs":[)" + tensor + "]}");
}

TEST_CASE("a case file reads the same however it was saved") {
  const std::string line = kLeakyCase;
  const std::vector<RecordedCase> cases =
      ParseCases("\xef\xbb\xbf" + line + "\r\n\r\n \t\n" + line, "c.jsonl");
  REQUIRE(cases.size() == 2);
  CHECK(ToString(cases[1].location) == "c.jsonl:4");
  CHECK(FormatCase(cases[0]) == line + "\n");
  CHECK(RunKernel(CallOf(cases[1], BundledOp("LeakyRelu"))) == cases[1].outputs);
}

TEST_CASE("a written case holds the defaults and reads back") {
  const float infinity = std::numeric_limits<float>::infinity();
  RecordedCase written =
      CaseOf(MakeCall(BundledOp("LRN"), {{"bias", FloatAttr(infinity)}, {"beta", FloatAttr(0.1F)}},
                      {TensorOf("string[2] a\"b _")}));
  written.error = "wrong";
  const RecordedCase read = ParseCases(FormatCase(written), "c.jsonl").at(0);
  const OpCall call = CallOf(read, BundledOp("LRN"));
  CHECK(read.attrs.at("depth_radius").i() == 5);
  CHECK(call.node.Float("bias") == infinity);
  CHECK(call.node.Float("beta") == 0.1F);
  CHECK(call.inputs == written.inputs);
  CHECK(read.error == "wrong");
}

TEST_CASE("a list of floats keeps its order, and no number becomes another") {
  const auto with_list = [](const std::string& list) {
    return R"({"op":"A","attrs":{"k":)" + list + R"(},"inputs":[],"error":"no"})" + "\n";
  };
  const RecordedCase mixed = ParseCases(with_list(R"([1,"-inf",2])"), "c.jsonl").at(0);
  CHECK(FormatCase(mixed) == with_list(R"([1.0,"-inf",2.0])"));
  CHECK_CONTAINS(ErrorInCases(with_list("[1,5e94]")), "c.jsonl:1: an attr's number is too large");
  CHECK(ErrorInCases(with_list("[1,true]")) ==
        "c.jsonl:1: an attr's list must hold values of one kind");
}

TEST_CASE("a bad case is refused with its line") {
  CHECK_CONTAINS(ErrorInCases("\n{\"op\": oops}"), "c.jsonl:2:8: this is not JSON");
  CHECK(ErrorInCases("[]") == "c.jsonl:1: expected an object with 'op', not array");
  CHECK(ErrorInCases("1e999") == "c.jsonl:1: a number is too large");
  CHECK(ErrorInCases(R"({"op":"Neg","inputs":[]})") ==
        "c.jsonl:1: a case must have either 'outputs' or 'error'");
  CHECK_CONTAINS(ErrorInCases(std::string(100000, '[') + std::string(100000, ']')),
                 "c.jsonl:1: nested deeper than the limit of 100");
  CHECK(ErrorInTensor(R"({"dtype":"DT_INT8","shape":[2],"hex":"00"})") ==
        "c.jsonl:1: inputs[0]: a tensor of int8 [2] needs 2 bytes, not 1");
  CHECK_CONTAINS(ErrorInTensor(R"({"dtype":"DT_INT8","shape":[1],"hex":"0g"})"),
                 "'0g', which is not two hex digits");
  CHECK_CONTAINS(ErrorInTensor(R"({"dtype":"DT_INT8","shape":[-1],"hex":""})"), "negative size");
  CHECK_CONTAINS(ErrorInTensor(R"({"dtype":"DT_INT8","shape":[99999999999],"hex":""})"),
                 "past the limit");
  CHECK_CONTAINS(ErrorInTensor(R"({"dtype":"float","shape":[],"hex":""})"),
                 "not a dtype such as DT_FLOAT");
}

TEST_CASE("a case in a fork's dtype has no kernel") {
  const RecordedCase recorded =
      ParseCases(
          R"({"op":"Neg","attrs":{"T":"DT_POSIT"},"error":"","inputs":[{"dtype":"DT_POSIT","shape":[],"hex":"00"}]})",
          "c.jsonl")
          .at(0);
  CHECK_THROWS_AS(RunKernel(CallOf(recorded, BundledOp("Neg"))), NoKernel);
}

}  // namespace
}  // namespace opcompat
