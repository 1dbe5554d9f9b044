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

Registry CustomOpsIn(const std::string& dtypes) {
  std::string op = kCustomOp;
  const std::size_t start = op.find('[') + 1;
  return ParseRegistry("op { " + op.replace(start, op.find(']') - start, dtypes) + " }");
}

long double Wrapped(pb::DataType dtype, long double value) {
  const auto [lowest, highest] = judge::IntegerRangeOf(dtype);
  const long double period = highest - lowest + 1, whole = std::trunc(value);
  return whole - period * std::floor((whole - lowest) / period);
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
                               const Registry& hosted = CustomOps(),
                               const Registry& tested = CustomOps()) {
  VerifyOptions options{.baseline = baseline};
  CoverUnknownOps(backend, hosted, {}, options);
  return Verify(tested, backend, options);
}

TEST_CASE("cross-dtype check: dtypes that agree pass, and say which check that was") {
  const Verification result = CheckAcrossDtypes(Computing(SineButIn(pb::DT_INVALID)));
  CHECK(result.findings.empty());
  CHECK(CellOf(result, "Custom", pb::DT_HALF).status == CellStatus::kPass);
  CHECK(CellOf(result, "Custom", pb::DT_HALF).basis == CellBasis::kCrossDtype);
  CHECK(CellOf(result, "Custom", pb::DT_HALF).reason == "cross-dtype check: agrees with double");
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

TEST_CASE("cross-dtype check: a widest dtype that gives only NaN is blamed") {
  const Verification result = CheckAcrossDtypes(Computing(Each(
      [](pb::DataType dtype, long double x) { return dtype == pb::DT_DOUBLE ? NAN : x * x; })));
  REQUIRE(KeysOf(result) == Keys{"error kernel-wrong Custom"});
  CHECK(result.findings[0].values == Keys{"DT_DOUBLE"});
}

TEST_CASE("cross-dtype check: a double kernel that computes in float is a warning") {
  const Verification result = CheckAcrossDtypes(Computing(
      Each([](pb::DataType, long double x) -> long double { return static_cast<float>(x * x); })));
  REQUIRE(KeysOf(result) == Keys{"warning kernel-wrong Custom"});
  CHECK(result.findings[0].message == "results have only float's precision in double");
  const auto quantized = [](pb::DataType, long double x) { return std::floor(x * 4096) / 4096; };
  CHECK(CheckAcrossDtypes(Computing(Each(quantized))).findings.empty());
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
  CHECK_CONTAINS(CellOf(right, "Custom", pb::DT_DOUBLE).reason, "agrees with float");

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

TEST_CASE("cross-dtype check: what one dtype accepts and the others refuse accuses none of them") {
  const Verification result = CheckAcrossDtypes(PlantedBackend([](const OpCall& call, const auto&) {
    if (call.inputs[0].dtype == pb::DT_FLOAT) return Outcome{.outputs = call.inputs};
    return Outcome{Outcome::Kind::kRefused, {}, "the input must be an image"};
  }));
  CHECK(result.findings.empty());
  for (const Cell& cell : result.cells) CHECK(cell.status == CellStatus::kUntested);
}

TEST_CASE("cross-dtype check: integers are compared with floats where the results are whole") {
  const Registry ops = CustomOpsIn("DT_FLOAT, DT_DOUBLE, DT_INT8, DT_UINT8, DT_INT64");
  const auto check = [&](const std::function<long double(pb::DataType, long double)>& function) {
    return CheckAcrossDtypes(Computing(Each([=](pb::DataType dtype, long double x) {
                               const long double result = function(dtype, x);
                               return IsPlainInteger(dtype) ? Wrapped(dtype, result) : result;
                             })),
                             nullptr, ops, ops);
  };
  const Verification wrong = check(
      [](pb::DataType dtype, long double x) { return dtype == pb::DT_INT64 ? 3 * x : 2 * x; });
  REQUIRE(KeysOf(wrong) == Keys{"error kernel-wrong Custom"});
  CHECK(wrong.findings[0].values == Keys{"DT_INT64"});
  CHECK(CellOf(wrong, "Custom", pb::DT_INT8).status == CellStatus::kPass);

  // Integers truncate a half, and wrap a result that does not fit.
  CHECK(check([](pb::DataType, long double x) { return x / 2; }).findings.empty());
  CHECK(check([](pb::DataType, long double x) { return x * x * x * x - 9; }).findings.empty());
}

TEST_CASE("cross-dtype check: a dtype that was compared with no other is untested") {
  const Registry ops = CustomOpsIn("DT_INT64");
  const Verification result = CheckAcrossDtypes(
      Computing(Each([](pb::DataType, long double x) { return 3 * x; })), nullptr, ops, ops);
  CHECK(CellOf(result, "Custom", pb::DT_INT64).status == CellStatus::kUntested);
}

TEST_CASE("cross-dtype check: two dtypes that disagree both fail") {
  const Registry ops = CustomOpsIn("DT_FLOAT, DT_DOUBLE");
  const Verification result =
      CheckAcrossDtypes(Computing(SineButIn(pb::DT_DOUBLE)), nullptr, ops, ops);
  REQUIRE(KeysOf(result) == Keys{"error kernel-wrong Custom"});
  CHECK_CONTAINS(result.findings[0].message, "results disagree between float and double");
  for (const Cell& cell : result.cells) CHECK(cell.status == CellStatus::kFail);
}

TEST_CASE("cross-dtype check: a scratch output is not compared") {
  const Registry ops = CustomOps("output_arg { name: 'reserve_space_1' type_attr: 'T' }");
  const PlantedBackend backend([](const OpCall& call, const auto&) {
    Outcome outcome = Apply(SineButIn(pb::DT_INVALID), call.inputs[0]);
    outcome.outputs.push_back(Apply(SineButIn(pb::DT_FLOAT), call.inputs[0]).outputs[0]);
    return outcome;
  });
  const Verification result = CheckAcrossDtypes(backend, nullptr, ops, ops);
  CHECK(result.findings.empty());
  CHECK(CellOf(result, "Custom", pb::DT_FLOAT).status == CellStatus::kPass);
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
