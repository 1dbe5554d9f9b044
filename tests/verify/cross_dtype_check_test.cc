#include "verify/cross_dtype/cross_dtype_check.h"

#include <atomic>
#include <cmath>

#include "fixtures.h"
#include "kernels/judge/numbers.h"
#include "support/catch.h"
#include "verify/cross_dtype/eligibility.h"

namespace opcompat {
namespace {

using Reals = std::vector<long double>;
// The output, given the dtype and the values of the input.
using Formula = std::function<Reals(pb::DataType, Reals)>;
using Keys = std::vector<std::string>;

constexpr char kCustomOp[] = R"(name: 'Custom'
    input_arg { name: 'x' type_attr: 'T' } output_arg { name: 'y' type_attr: 'T' }
    attr { name: 'T' type: 'type'
           allowed_values { list { type: [DT_HALF, DT_BFLOAT16, DT_FLOAT, DT_DOUBLE] } } })";

Registry CustomOps(const std::string& more = "") {
  return ParseRegistry("op { " + (kCustomOp + more) + " }");
}

Outcome Apply(const Formula& formula, const Tensor& input) {
  Reals values;
  for (std::int64_t n = 0; n < input.size(); ++n) values.push_back(judge::Load(input, n).real());
  values = formula(input.dtype, std::move(values));
  Tensor output = Tensor::Zeros(input.dtype, {std::ssize(values)});
  for (std::int64_t n = 0; n < output.size(); ++n) judge::Store(output, n, values[n]);
  return {.outputs = {output}};
}

PlantedBackend Computing(const Formula& formula) {
  return PlantedBackend(
      [=](const OpCall& call, const auto&) { return Apply(formula, call.inputs[0]); });
}

Formula Each(const std::function<long double(pb::DataType, long double)>& function) {
  return [=](pb::DataType dtype, Reals values) {
    for (long double& value : values) value = function(dtype, value);
    return values;
  };
}

Formula SineButIn(pb::DataType odd_one) {
  return Each([=](pb::DataType dtype, long double x) {
    return dtype == odd_one ? std::cos(x) : std::sin(x);
  });
}

Reals RunningSum(pb::DataType /*dtype*/, Reals values) {
  for (std::size_t n = 1; n < values.size(); ++n) values[n] += values[n - 1];
  return values;
}

Verification CheckAcrossDtypes(PlantedBackend backend, Backend* baseline = nullptr,
                               const Registry& hosted = CustomOps()) {
  VerifyOptions options{.baseline = baseline};
  CoverUnknownOps(backend, hosted, {}, options);
  return Verify(CustomOps(), backend, options);
}

TEST_CASE("cross-dtype check: dtypes that agree pass, and say which check that was") {
  const Verification result = CheckAcrossDtypes(Computing(SineButIn(pb::DT_INVALID)));
  CHECK(result.findings.empty());
  CHECK(CellOf(result, "Custom", pb::DT_HALF).status == CellStatus::kPass);
  CHECK(CellOf(result, "Custom", pb::DT_HALF).reason ==
        "cross-dtype check: agrees with its elements one at a time and double");
}

TEST_CASE("cross-dtype check: the odd dtype is blamed, even if it is the widest") {
  for (const auto& [dtype, name] :
       {std::pair(pb::DT_HALF, "DT_HALF"), std::pair(pb::DT_FLOAT, "DT_FLOAT"),
        std::pair(pb::DT_DOUBLE, "DT_DOUBLE")}) {
    const Verification result = CheckAcrossDtypes(Computing(SineButIn(dtype)));
    REQUIRE(KeysOf(result) == Keys{"error kernel-wrong Custom"});
    CHECK(result.findings[0].values == Keys{name});
    CHECK_CONTAINS(TextOf(result.findings[0]), "check cross-dtype");
    CHECK(CellOf(result, "Custom", dtype).status == CellStatus::kFail);
    CHECK(CellOf(result, "Custom", pb::DT_BFLOAT16).status == CellStatus::kPass);
  }
}

TEST_CASE("cross-dtype check: a small loss of precision is a warning") {
  const Verification result = CheckAcrossDtypes(Computing(Each(
      [](pb::DataType dtype, long double x) { return dtype == pb::DT_FLOAT ? x * 1.00005L : x; })));
  CHECK(KeysOf(result) == Keys{"warning kernel-wrong Custom"});
}

TEST_CASE("cross-dtype check: an ill-conditioned op that rounds its steps is not accused") {
  const Verification result =
      CheckAcrossDtypes(Computing(Each([](pb::DataType dtype, long double x) {
        return std::sin(judge::FloatFormatOf(dtype)->Round(x * 1.7L));
      })));
  CHECK(result.findings.empty());
}

TEST_CASE("cross-dtype check: a wrong tail shows against single elements") {
  const Verification result = CheckAcrossDtypes(Computing([](pb::DataType dtype, Reals values) {
    if (dtype == pb::DT_DOUBLE && values.size() > 16 && values.size() % 16 != 0) values.back() = 99;
    return values;
  }));
  REQUIRE(KeysOf(result) == Keys{"error kernel-wrong Custom"});
  CHECK(result.findings[0].values == Keys{"DT_DOUBLE"});
}

TEST_CASE("cross-dtype check: an op that is not elementwise is compared as a whole") {
  const Verification right = CheckAcrossDtypes(Computing(RunningSum));
  CHECK(right.findings.empty());
  CHECK(CellOf(right, "Custom", pb::DT_FLOAT).reason == "cross-dtype check: agrees with double");
  CHECK(CellOf(right, "Custom", pb::DT_DOUBLE).status == CellStatus::kUntested);

  const Verification wrong =
      CheckAcrossDtypes(Computing([](pb::DataType dtype, const Reals& values) {
        return dtype == pb::DT_HALF ? values : RunningSum(dtype, values);
      }));
  CHECK(KeysOf(wrong) == Keys{"error kernel-wrong Custom"});
}

TEST_CASE("cross-dtype check: a whole result that differs in sign is neither accused nor passed") {
  const Verification result =
      CheckAcrossDtypes(Computing([](pb::DataType dtype, const Reals& values) {
        Reals sums = RunningSum(dtype, values);
        for (long double& sum : sums) sum *= dtype == pb::DT_FLOAT ? -1 : 1;
        return sums;
      }));
  CHECK(result.findings.empty());
  CHECK(CellOf(result, "Custom", pb::DT_FLOAT).status == CellStatus::kUntested);
}

TEST_CASE("cross-dtype check: it finds the shapes that a kernel takes") {
  const Verification result = CheckAcrossDtypes(PlantedBackend([](const OpCall& call, const auto&) {
    if (call.inputs[0].rank() != 4) return Outcome{Outcome::Kind::kRefused, {}, "not an image"};
    return Apply(SineButIn(pb::DT_HALF), call.inputs[0]);
  }));
  CHECK(KeysOf(result) == Keys{"error kernel-wrong Custom"});
}

TEST_CASE(
    "cross-dtype check: a dtype that crashes or refuses does not keep the others from passing") {
  std::atomic<int> crashes = 0;
  const Verification result =
      CheckAcrossDtypes(PlantedBackend([&](const OpCall& call, const auto&) {
        const pb::DataType dtype = call.inputs[0].dtype;
        if (dtype == pb::DT_HALF) return Outcome{Outcome::Kind::kRefused, {}, "not implemented"};
        if (dtype != pb::DT_FLOAT) return Apply(SineButIn(pb::DT_INVALID), call.inputs[0]);
        ++crashes;
        return Outcome{Outcome::Kind::kCrashed, {}, "signal 11"};
      }));
  CHECK(KeysOf(result) == Keys{"error kernel-crashes Custom", "warning kernel-refuses Custom"});
  CHECK(crashes == 1);
  CHECK(CellOf(result, "Custom", pb::DT_BFLOAT16).status == CellStatus::kPass);
}

TEST_CASE("cross-dtype check: invalid inputs that one dtype lets through accuse no other") {
  const Verification result = CheckAcrossDtypes(PlantedBackend([](const OpCall& call, const auto&) {
    const Tensor& input = call.inputs[0];
    if (input.dtype == pb::DT_DOUBLE && input.rank() == 2) return Outcome{.outputs = {input}};
    return Outcome{Outcome::Kind::kRefused, {}, "bad shape " + DescribeShape(input.shape)};
  }));
  CHECK(result.findings.empty());
}

TEST_CASE("cross-dtype check: a fault that the baseline has too is pre-existing") {
  PlantedBackend same = Computing(SineButIn(pb::DT_HALF)),
                 right = Computing(SineButIn(pb::DT_INVALID));
  CHECK(KeysOf(CheckAcrossDtypes(same, &same)) == Keys{"error kernel-wrong Custom (pre-existing)"});
  CHECK(KeysOf(CheckAcrossDtypes(same, &right)) == Keys{"error kernel-wrong Custom"});
  CHECK(KeysOf(CheckAcrossDtypes(right, &same)) == Keys{"info result-changed Custom"});
}

TEST_CASE("cross-dtype check: the library's own OpDef decides whether an op is run") {
  const PlantedBackend forbidden(
      [](const OpCall&, const auto&) -> Outcome { throw Error("it ran"); });
  const Registry hosted = CustomOps("attr { name: 'path' type: 'string' default_value { s: '' } }");
  const Verification result = CheckAcrossDtypes(forbidden, nullptr, hosted);
  CHECK_CONTAINS(CellOf(result, "Custom", pb::DT_FLOAT).reason, "'path' is a free-form string");

  ReferenceBackend backend;
  VerifyOptions options;
  CHECK_CONTAINS(ErrorOf([&] {
                   CoverUnknownOps(backend, hosted, {{"Custom", "Sin"}}, options);
                 }),
                 "Custom behaves as Sin, but it is not run");
}

TEST_CASE("cross-dtype check: only plain functions of numbers may be run") {
  const auto reason = [](const std::string& more) {
    return cross_dtype::FindReasonNotToRun(ParseOp(kCustomOp + more)).value_or("");
  };
  CHECK(reason("").empty());
  CHECK(reason("attr { name: 'm' type: 'string' allowed_values { list { s: 'A' } } }").empty());
  CHECK(reason("is_stateful: true") == "it is stateful");
  CHECK_CONTAINS(reason("attr { name: 'urls' type: 'list(string)' }"), "free-form string");
  CHECK_CONTAINS(reason("attr { name: 'f' type: 'func' }"), "is a function");
  CHECK_CONTAINS(reason("attr { name: 'seed2' type: 'int' }"), "random numbers");
  CHECK_CONTAINS(reason("is_distributed_communication: true"), "other devices");
  for (const char* type : {"DT_STRING", "DT_RESOURCE", "DT_VARIANT", "DT_FLOAT is_ref: true"}) {
    CHECK(reason(fmt::format("input_arg {{ name: 'z' type: {} }}", type)) ==
          "its arg 'z' is not plain numbers");
  }
  CHECK(cross_dtype::FindReasonNotToRun(ParseOp("name: 'Abort'")) == "it has no input");
  pb::OpDef sender = ParseOp(kCustomOp);
  sender.set_name("XlaSendToHost");
  CHECK(cross_dtype::FindReasonNotToRun(sender).has_value());
}

}  // namespace
}  // namespace opcompat
