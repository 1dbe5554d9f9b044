#include <cmath>

#include "base/parallel.h"
#include "kernels/judge/numbers.h"
#include "support/catch.h"
#include "verify/fixtures.h"

namespace opcompat {
namespace {

using Keys = std::vector<std::string>;
using Real = long double;

// The text of the one finding, which must be that `op` is grossly wrong.
std::string WrongResultOf(const std::string& op, PlantedBackend backend,
                          const std::set<pb::DataType>& dtypes) {
  const VerifyOptions options{.selection = OnlyDtypes(dtypes)};
  ReferenceBackend sound;
  CHECK(KeysOf(Verify(SomeOps({op}), sound, options)).empty());
  const Verification verification = Verify(SomeOps({op}), backend, options);
  REQUIRE(KeysOf(verification) == Keys{"error kernel-wrong " + op});
  for (const pb::DataType dtype : dtypes)
    CHECK(CellOf(verification, op, dtype).status == CellStatus::kFail);
  CHECK_CONTAINS(TextOf(verification.findings[0]),
                 "replay opcompat verify --op " + op + " --dtype ");
  return TextOf(verification.findings[0]);
}

PlantedBackend Failing(Outcome::Kind kind, const std::function<bool(const OpCall&)>& when) {
  return PlantedBackend([=](const OpCall& call, const auto& run) {
    return when(call) ? Outcome{.kind = kind, .message = "planted"} : run(call);
  });
}

// Too large by `ulps`, in float.
PlantedBackend Inaccurate(int ulps) {
  return WithUnaryFault([=](Real, Real y) { return y * (1 + ulps * 0x1p-23L); });
}

const VerifyOptions kFloatOnly{.selection = OnlyDtypes({pb::DT_FLOAT})};

TEST_CASE("halves rounded away from zero are caught") {
  CHECK_CONTAINS(WrongResultOf("Round", WithUnaryFault([](Real x, Real) { return std::round(x); }),
                               {pb::DT_FLOAT, pb::DT_HALF}),
                 "wrong in float and half; dtype float; input x = [0.5]; got 1; right 0");
}

TEST_CASE("a cast to half that rounds ties up is caught") {
  const auto nudged = [](Real x, Real) { return x * (1 + 0x1p-60L); };
  PlantedBackend backend([&](const OpCall& call, const auto& run) {
    const bool narrows = call.inputs[0].dtype == pb::DT_FLOAT && !call.node.Bool("Truncate") &&
                         call.node.Type("DstT") == pb::DT_HALF;
    return narrows ? WithUnaryFault(nudged).Run(call) : run(call);
  });
  const Verification verification = Verify(SomeOps({"Cast"}), backend, kFloatOnly);
  REQUIRE(KeysOf(verification) == Keys{"error kernel-wrong Cast"});
  CHECK_CONTAINS(TextOf(verification.findings[0]), "wrong in (float, half); ");
}

TEST_CASE("a result that depends on the tensor's length is a warning, even within its bound") {
  PlantedBackend backend([](const OpCall& call, const auto& run) {
    return call.inputs[0].size() == 1 ? Inaccurate(2).Run(call) : run(call);
  });
  const Verification verification = Verify(SomeOps({"Sin"}), backend, kFloatOnly);
  REQUIRE(KeysOf(verification) == Keys{"warning kernel-wrong Sin"});
  CHECK_CONTAINS(TextOf(verification.findings[0]), "depend on the tensor's length in float");
  CHECK_CONTAINS(TextOf(verification.findings[0]), " alone, and ");
  CHECK(CellOf(verification, "Sin", pb::DT_FLOAT).status == CellStatus::kFail);
}

TEST_CASE("a maximum may leave NaN out, but must then be the largest of the other values") {
  const auto with_nan_as = [](Real replacement) {
    return PlantedBackend([=](OpCall call, const auto& run) {
      for (std::int64_t n = 0; n < call.inputs[0].size(); ++n) {
        if (std::isnan(judge::Load(call.inputs[0], n).real()))
          judge::Store(call.inputs[0], n, replacement);
      }
      return run(call);
    });
  };
  PlantedBackend leaves_out = with_nan_as(-1), invents = with_nan_as(5);
  CHECK(KeysOf(Verify(SomeOps({"Relu"}), leaves_out, kFloatOnly)).empty());
  CHECK(KeysOf(Verify(SomeOps({"Relu"}), invents, kFloatOnly)) == Keys{"error kernel-wrong Relu"});
}

TEST_CASE("a mean accumulated in float is caught only by a thorough run") {
  PlantedBackend backend([](const OpCall& call, const auto& run) {
    const Tensor& input = call.inputs[0];
    if (input.size() < (1 << 24) || input.shape.back() != 2) return run(call);
    float total = 0;
    for (std::int64_t row = 0; row < input.shape[0]; ++row) total += input.Get<float>(2 * row);
    const std::vector<float> means(2, total / static_cast<float>(input.shape[0]));
    return Outcome{.outputs = {Tensor::Of(pb::DT_FLOAT, {2}, means)}};
  });
  VerifyOptions options = kFloatOnly;
  CHECK(KeysOf(Verify(SomeOps({"Mean"}), backend, options)).empty());
  options.is_thorough = true;
  const Verification verification = Verify(SomeOps({"Mean"}), backend, options);
  REQUIRE(KeysOf(verification) == Keys{"error kernel-wrong Mean"});
  CHECK_CONTAINS(TextOf(verification.findings[0]), "all 1.53 of shape [16777216,2]");
  CHECK_CONTAINS(TextOf(verification.findings[0]), "; right 1.53;");
}

TEST_CASE("a sum accumulated in half is caught") {
  const PlantedBackend backend([](const OpCall& call, const auto& run) {
    Outcome outcome = run(call);
    if (outcome.outputs.empty() || outcome.outputs[0].size() != 1) return outcome;
    Real sum = 0;
    for (std::int64_t n = 0; n < call.inputs[0].size(); ++n) {
      sum = judge::FloatFormatOf(pb::DT_HALF)->Round(sum + judge::Load(call.inputs[0], n).real());
    }
    judge::Store(outcome.outputs[0], 0, sum);
    return outcome;
  });
  CHECK_CONTAINS(WrongResultOf("Sum", backend, {pb::DT_HALF}), "; got 2048; right 4096");
}

TEST_CASE("truncation in place of floor is caught, on one element") {
  CHECK_CONTAINS(WrongResultOf("Floor", WithUnaryFault([](Real x, Real) { return std::trunc(x); }),
                               {pb::DT_DOUBLE}),
                 "]; got -0; right -1");
}

TEST_CASE("swapped operands are one finding for all dtypes") {
  const PlantedBackend backend([](OpCall call, const auto& run) {
    std::swap(call.inputs[0], call.inputs[1]);
    return run(call);
  });
  CHECK_CONTAINS(WrongResultOf("Sub", backend, {pb::DT_FLOAT, pb::DT_UINT8, pb::DT_COMPLEX64}),
                 "wrong in float, uint8 and complex64");
}

TEST_CASE("a fault in the last vector lane is caught, and shrunk to one vector") {
  const PlantedBackend backend([](const OpCall& call, const auto& run) {
    Outcome outcome = run(call);
    for (std::int64_t n = 7; n < outcome.outputs[0].size(); n += 8)
      judge::Store(outcome.outputs[0], n, 0);
    return outcome;
  });
  CHECK_CONTAINS(WrongResultOf("Exp", backend, {pb::DT_FLOAT}),
                 "x = all 1 of shape [8]; got 0 at [7]; right 2.7182817");
}

TEST_CASE("a fault in one of the 65536 halves is caught") {
  const Real victim = judge::FloatFormatOf(pb::DT_HALF)->Decode(0x5a5b);
  CHECK_CONTAINS(
      WrongResultOf("Neg", WithUnaryFault([=](Real x, Real y) { return x == victim ? x : y; }),
                    {pb::DT_HALF}),
      "x = [203.4]; got 203.4; right -203.4");
}

TEST_CASE("an ignored attr is caught") {
  for (const auto& [op, attr] : {std::pair("MatMul", "transpose_b"),
                                 {"LeakyRelu", "alpha"},
                                 {"Conv2D", "dilations"},
                                 {"Max", "keep_dims"},
                                 {"ResizeBilinear", "half_pixel_centers"},
                                 {"QuantizeAndDequantizeV2", "round_mode"}}) {
    const PlantedBackend backend([ignored = attr](OpCall call, const auto& run) {
      OpCall plain = call;
      plain.node.attrs.erase(ignored);
      const Outcome outcome = run(plain);
      return outcome.kind == Outcome::Kind::kOutputs ? outcome : run(call);
    });
    CHECK_CONTAINS(WrongResultOf(op, backend, {pb::DT_FLOAT}), attr);
  }
}

TEST_CASE("a result a little past the bound is a warning, but an error in our own kernels") {
  PlantedBackend within = Inaccurate(2), past = Inaccurate(20);
  CHECK(KeysOf(Verify(SomeOps({"Tanh"}), within, kFloatOnly)).empty());
  const Verification verification = Verify(SomeOps({"Tanh"}), past, kFloatOnly);
  REQUIRE(KeysOf(verification) == Keys{"warning kernel-wrong Tanh"});
  CHECK_CONTAINS(TextOf(verification.findings[0]), "ULP, where 8 are allowed");
  CHECK(verification.cells[0].max_ulp > 20);
  VerifyOptions strict = kFloatOnly;
  strict.is_strict = true;
  CHECK(KeysOf(Verify(SomeOps({"Tanh"}), past, strict)) == Keys{"error kernel-wrong Tanh"});
}

TEST_CASE("flushed subnormals are a remark") {
  PlantedBackend backend =
      WithUnaryFault([](Real, Real y) { return std::abs(y) < 0x1p-126L ? 0 : y; });
  const Verification verification = Verify(SomeOps({"Square"}), backend, kFloatOnly);
  CHECK(verification.findings.empty());
  CHECK(verification.cells[0].status == CellStatus::kPass);
  CHECK_CONTAINS(verification.cells[0].reason, "flushes subnormal");
}

TEST_CASE("a crash or a hang is a finding, and the run goes on") {
  for (const Outcome::Kind kind : {Outcome::Kind::kCrashed, Outcome::Kind::kHung}) {
    PlantedBackend backend = Failing(kind, [](const OpCall& call) {
      return call.node.op->name() == "Cos" && call.inputs[0].size() > 10;
    });
    const Verification verification = Verify(SomeOps({"Cos", "Sin"}), backend, kFloatOnly);
    REQUIRE(KeysOf(verification) == Keys{"error kernel-crashes Cos"});
    CHECK_CONTAINS(TextOf(verification.findings[0]), "x = [");
    CHECK(CellOf(verification, "Sin", pb::DT_FLOAT).status == CellStatus::kPass);
  }
}

TEST_CASE("a kernel that refuses everything fails, and one that refuses something is noted") {
  PlantedBackend always = Failing(Outcome::Kind::kRefused, [](const OpCall&) { return true; });
  const Verification refused = Verify(SomeOps({"Cos"}), always, kFloatOnly);
  CHECK(KeysOf(refused) == Keys{"warning kernel-refuses Cos"});
  CHECK(refused.cells[0].status == CellStatus::kFail);
  PlantedBackend scalars = Failing(Outcome::Kind::kRefused,
                                   [](const OpCall& call) { return call.inputs[0].rank() == 0; });
  CHECK(KeysOf(Verify(SomeOps({"Cos"}), scalars, kFloatOnly)) == Keys{"info kernel-refuses Cos"});
}

TEST_CASE("a result for an integer division by zero is a finding") {
  PlantedBackend backend([](const OpCall& call, const auto& run) {
    const Outcome outcome = run(call);
    const bool hides = outcome.outputs.empty() && call.inputs[0].shape == call.inputs[1].shape;
    return hides ? Outcome{.outputs = {call.inputs[0]}} : outcome;
  });
  CHECK(KeysOf(Verify(SomeOps({"Div"}), backend, {.selection = OnlyDtypes({pb::DT_INT32})})) ==
        Keys{"warning kernel-accepts-invalid Div"});
}

TEST_CASE("a dtype with no kernel is missing, and never a pass") {
  struct NoHalf : ReferenceBackend {
    bool MayHaveKernel(std::string_view, std::string_view, pb::DataType dtype) const override {
      return dtype != pb::DT_HALF;
    }
    const pb::OpDef* FindOp(std::string_view name) const override {
      return BundledOps().Get(name).def.get();
    }
  } backend;
  const Verification verification = Verify(SomeOps({"Mod"}), backend, {});
  CHECK(KeysOf(verification) == Keys{"warning kernel-missing Mod"});
  CHECK(CellOf(verification, "Mod", pb::DT_HALF).status == CellStatus::kNoKernel);
  CHECK(KeysOf(Verify(SomeOps({"Mod"}), backend, {.baseline = &backend})) ==
        Keys{"warning kernel-missing Mod (pre-existing)"});
}

TEST_CASE("only the elements that the baseline gets wrong too are pre-existing") {
  PlantedBackend at_two = WithUnaryFault([](Real x, Real y) { return x == 2 ? 0 : y; });
  PlantedBackend at_two_and_three =
      WithUnaryFault([](Real x, Real y) { return x == 2 || x == 3 ? 0 : y; });
  VerifyOptions options = kFloatOnly;
  options.baseline = &at_two;
  CHECK(KeysOf(Verify(SomeOps({"Exp"}), at_two, options)) ==
        Keys{"error kernel-wrong Exp (pre-existing)"});
  const Verification worse = Verify(SomeOps({"Exp"}), at_two_and_three, options);
  REQUIRE(KeysOf(worse) == Keys{"error kernel-wrong Exp", "error kernel-wrong Exp (pre-existing)"});
  CHECK_CONTAINS(TextOf(worse.findings[0]), "x = [3]; got 0");

  ReferenceBackend fixed;
  const Verification better = Verify(SomeOps({"Exp"}), fixed, options);
  REQUIRE(KeysOf(better) == Keys{"info result-changed Exp"});
  CHECK_CONTAINS(TextOf(better.findings[0]), "; baseline 0");
}

TEST_CASE("findings are the same on any number of threads") {
  const auto messages = [](int threads) {
    SetThreadCount(threads);
    PlantedBackend backend = Inaccurate(100);
    std::string text;
    const VerifyOptions options{.selection = OnlyDtypes({pb::DT_FLOAT, pb::DT_DOUBLE})};
    for (const Finding& finding :
         Verify(SomeOps({"Cos", "Erf", "Log"}), backend, options).findings) {
      text += TextOf(finding);
    }
    return text;
  };
  const std::string alone = messages(1);
  CHECK_FALSE(alone.empty());
  CHECK(messages(5) == alone);
}

}  // namespace
}  // namespace opcompat
