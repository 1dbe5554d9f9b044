#include "verify/recorded.h"

#include <algorithm>
#include <cmath>

#include "kernels/inputs/cases.h"
#include "kernels/inputs/values.h"
#include "kernels/kernels.h"
#include "support/catch.h"
#include "verify/fixtures.h"
#include "verify/generated/plan.h"

namespace opcompat {
namespace {

using Numbers = std::vector<judge::Number>;

Tensor Shaped(const Shape& shape, const Numbers& values, pb::DataType dtype = pb::DT_FLOAT) {
  return inputs::TensorWith(dtype, shape, values).value();
}

Tensor Flat(const Numbers& values, pb::DataType dtype = pb::DT_FLOAT) {
  return Shaped({std::ssize(values)}, values, dtype);
}

// "Custom" is a unary op that the judge does not know.
const Registry& RegistryWith(std::string_view op) {
  static const Registry kCustom =
      SomeOps({"Identity"}, [](pb::OpDef& def) { def.set_name("Custom"); });
  return op == "Custom" ? kCustom : BundledOps();
}

OpCall CallTo(std::string_view op, std::vector<Tensor> inputs, AttrMap attrs = {}) {
  return MakeCall(*RegistryWith(op).Get(op).def, std::move(attrs), std::move(inputs));
}

// Returns "pass", or why a kernel that returns `got` fails a case that recorded `want`.
std::string Replayed(const OpCall& call, const std::vector<Tensor>& got,
                     const std::vector<Tensor>& want, const VerifyOptions& options = {}) {
  RecordedCase recorded = CaseOf(call);
  recorded.outputs = want;
  PlantedBackend backend([&](const OpCall&, const auto&) { return Outcome{.outputs = got}; });
  const Cell cell =
      ReplayOn(backend, {recorded}, RegistryWith(recorded.op), options).verification.cells.at(0);
  REQUIRE((cell.status == CellStatus::kPass || cell.status == CellStatus::kFail));
  return cell.status == CellStatus::kPass ? "pass" : cell.reason;
}

// The same for a unary op whose input is all 0.5.
std::string ReplayedUnary(std::string_view op, pb::DataType dtype, const Numbers& got,
                          const Numbers& want, const VerifyOptions& options = {}) {
  return Replayed(CallTo(op, {Flat(Numbers(got.size(), 0.5L), dtype)}), {Flat(got, dtype)},
                  {Flat(want, dtype)}, options);
}

TEST_CASE("a recorded result may be off by a few ULP of its own size") {
  CHECK(ReplayedUnary("Exp", pb::DT_HALF, {1026}, {1024}) == "pass");
  CHECK_CONTAINS(ReplayedUnary("Exp", pb::DT_HALF, {1027}, {1024}),
                 "off by 3 ULP, where 2 are allowed");
  CHECK(ReplayedUnary("Exp", pb::DT_FLOAT, {0x1p23L + 16}, {0x1p23L}) == "pass");
  CHECK(ReplayedUnary("Exp", pb::DT_FLOAT, {0x1p23L + 17}, {0x1p23L}) != "pass");
  CHECK(ReplayedUnary("Erf", pb::DT_FLOAT, {0x1p23L + 64}, {0x1p23L}) == "pass");
  CHECK(ReplayedUnary("Erf", pb::DT_FLOAT, {0x1p23L + 65}, {0x1p23L}) != "pass");
  CHECK(ReplayedUnary("Exp", pb::DT_COMPLEX64, {{0x1p23L, 16}}, {0x1p23L}) == "pass");
  CHECK(ReplayedUnary("Exp", pb::DT_COMPLEX64, {{0x1p23L, 17}}, {0x1p23L}) != "pass");
  CHECK(ReplayedUnary("Exp", pb::DT_HALF, {1024, 1}, {1024, 0}) != "pass");
  CHECK(ReplayedUnary("Exp", pb::DT_FLOAT, {0}, {1e-39L}) != "pass");
}

TEST_CASE("a recorded NaN or infinity matches only itself") {
  const judge::Real inf = judge::kInfinity, nan = judge::kNan;
  CHECK(ReplayedUnary("Exp", pb::DT_FLOAT, {nan, inf, 0}, {nan, inf, -0.0L}) == "pass");
  CHECK(ReplayedUnary("Exp", pb::DT_HALF, {inf}, {65504}) != "pass");
  CHECK(ReplayedUnary("Exp", pb::DT_HALF, {65504}, {inf}) != "pass");
  CHECK(ReplayedUnary("Exp", pb::DT_FLOAT, {nan}, {1}) != "pass");
  CHECK(ReplayedUnary("Exp", pb::DT_COMPLEX64, {{inf, 0x1p23L + 1}}, {{inf, 0x1p23L}}) == "pass");
  CHECK(ReplayedUnary("Exp", pb::DT_COMPLEX64, {{inf, 1}}, {{inf, 2}}) != "pass");
}

TEST_CASE("recorded integers, float8 values, dtypes and shapes must be equal") {
  CHECK(ReplayedUnary("Custom", pb::DT_FLOAT8_E5M2, {5}, {4}) != "pass");
  const OpCall call = CallTo("Neg", {Flat({1}, pb::DT_INT64)});
  const Tensor large = Flat({0x1p53L}, pb::DT_INT64);
  CHECK(Replayed(call, {Flat({0x1p53L + 1}, pb::DT_INT64)}, {large}) != "pass");
  CHECK_CONTAINS(Replayed(call, {large}, {Shaped({}, {0x1p53L}, pb::DT_INT64)}), "int64[]");
  CHECK_CONTAINS(Replayed(call, {large}, {Flat({0x1p53L})}), "float[1]");
  CHECK(Replayed(call, {large}, {Tensor{.dtype = pb::DT_INVALID, .shape = {1}}}) != "pass");
  CHECK(Replayed(call, {large}, {large, large}) != "pass");
}

TEST_CASE("an exact op must match its recording to the last bit") {
  const AttrMap window{{"ksize", IntListAttr({1, 1, 1, 1})},
                       {"strides", IntListAttr({1, 1, 1, 1})},
                       {"padding", StringAttr("VALID")}};
  for (const OpCall& call : {CallTo("Relu", {Flat({5})}), CallTo("Diag", {Flat({5})}),
                             CallTo("Max", {Flat({5, 1}), Flat({0}, pb::DT_INT32)}),
                             CallTo("MaxPool", {Shaped({1, 1, 1, 1}, {5})}, window)}) {
    CAPTURE(call.node.op->name());
    const std::vector<Tensor> got = RunKernel(call);
    CHECK(Replayed(call, got, {Shaped(got[0].shape, {5})}) == "pass");
    CHECK(Replayed(call, got, {Shaped(got[0].shape, {5 + 0x1p-21L})}) != "pass");
  }
}

TEST_CASE("a recorded sum is compared at the size of its own terms") {
  const OpCall call =
      CallTo("Sum", {Shaped({2, 2}, {0x1p22L, -0x1p22L, 0.5L, 0.5L}), Flat({1}, pb::DT_INT32)});
  const Tensor got = Flat({0, 1});
  CHECK(Replayed(call, {got}, {Flat({16, 1 + 0x1p-20L})}) == "pass");
  CHECK(Replayed(call, {got}, {Flat({17, 1})}) != "pass");
  CHECK(Replayed(call, {got}, {Flat({0, 1.001L})}) != "pass");
}

TEST_CASE("a recorded element is compared even if the judge has no answer for it") {
  const OpCall on_branch_cut = CallTo("Sqrt", {Flat({1e16L, -4}, pb::DT_COMPLEX64)});
  const auto roots = [](judge::Real imag) { return Flat({1e8L, {0, imag}}, pb::DT_COMPLEX64); };
  CHECK(Replayed(on_branch_cut, {roots(2)}, {roots(2 + 0x1p-22L)}) == "pass");
  CHECK(Replayed(on_branch_cut, {roots(2)}, {roots(-2)}) != "pass");

  const OpCall axis_twice = CallTo("Sum", {Flat({1, 2}), Flat({0, 0}, pb::DT_INT32)});
  CHECK(Replayed(axis_twice, {Shaped({}, {3})}, {Shaped({}, {3.001L})}) != "pass");

  const OpCall drops_nan = CallTo("Relu", {Flat({judge::kNan})});
  CHECK(Replayed(drops_nan, {Flat({0})}, {Flat({judge::kNan})}) != "pass");
}

TEST_CASE("a recorded op that the judge does not know is compared at each element's size") {
  const Numbers near{1e8L, 5 + 0x1p-21L};
  CHECK(ReplayedUnary("Custom", pb::DT_FLOAT, {1e8L, 5}, near) == "pass");
  CHECK(ReplayedUnary("Custom", pb::DT_FLOAT, {1e8L, 5}, {1e8L, 5.001L}) != "pass");
  const VerifyOptions as_relu{.references = {{"Custom", "Relu"}}};
  CHECK(ReplayedUnary("Custom", pb::DT_FLOAT, {1e8L, 5}, near, as_relu) != "pass");
}

// Multiplies the first element of each floating-point input by about 10^9.
OpCall WithHugeFirstElements(OpCall call) {
  for (Tensor& input : call.inputs) {
    if (judge::FloatFormatOf(input.dtype) == nullptr || input.size() < 2) continue;
    judge::Store(input, 0, judge::Load(input, 0) * 0x1p30L);
  }
  return call;
}

// Returns a copy with one element changed by about 6%, or by one bit if it is not floating-point.
Tensor Corrupted(Tensor tensor, std::int64_t offset) {
  if (judge::FloatFormatOf(tensor.dtype) == nullptr) {
    tensor.bytes[offset * ElementSize(tensor.dtype)] ^= 1;
    return tensor;
  }
  const judge::Number value = judge::Load(tensor, offset);
  judge::Store(tensor, offset, value + std::max<judge::Real>(std::abs(value), 1) / 16);
  return tensor;
}

// Corrupts, one at a time, the elements that the huge inputs leave unchanged. Those have no huge
// term, so nothing can justify a wide tolerance. Returns how many were tried.
int CheckCorruptionsAreCaught(const OpCall& plain) {
  constexpr int kMostPerOutput = 6;
  ReferenceBackend kernels;
  const OpCall call = WithHugeFirstElements(plain);
  const std::vector<Tensor> before = kernels.Run(plain).outputs, got = kernels.Run(call).outputs;
  int total = 0;
  for (std::size_t output = 0; output < got.size() && before.size() == got.size(); ++output) {
    if (before[output].shape != got[output].shape || got[output].dtype == pb::DT_STRING) continue;
    int tried = 0;
    for (std::int64_t offset = 0; offset < got[output].size() && tried < kMostPerOutput; ++offset) {
      const judge::Number value = judge::Load(got[output], offset);
      if (!judge::IsFinite(value) || value != judge::Load(before[output], offset)) continue;
      std::vector<Tensor> recorded = got;
      recorded[output] = Corrupted(got[output], offset);
      if (recorded == got) continue;  // A float8 is too coarse to show the change.
      CAPTURE(output, offset);
      CHECK(Replayed(call, got, recorded) != "pass");
      ++tried;
    }
    total += tried;
  }
  return total;
}

int CheckCorruptionsAreCaught(const std::string& op, std::set<pb::DataType> dtypes) {
  constexpr std::int64_t kLargestInput = 200;
  const auto is_large = [](const Tensor& input) { return input.size() > kLargestInput; };
  const VerifyOptions options{.selection = OnlyDtypes(std::move(dtypes))};
  int tried = 0;
  for (const Job& job : PlanFor(BundledOps().Get(op), ReferenceBackend(), options).jobs) {
    for (const inputs::Case& given : inputs::MakeCases(op, job.node, 0)) {
      if (given.is_sweep || std::ranges::any_of(given.call.inputs, is_large)) continue;
      CAPTURE(job.label);
      tried += CheckCorruptionsAreCaught(given.call);
    }
  }
  return tried;
}

TEST_CASE("in every op, a wrong small element beside huge ones fails its case") {
  for (const std::string& op : OpsToTest()) {
    CAPTURE(op);
    int tried =
        CheckCorruptionsAreCaught(op, {pb::DT_FLOAT, pb::DT_COMPLEX64, pb::DT_BOOL, pb::DT_INT32});
    if (tried == 0) tried = CheckCorruptionsAreCaught(op, {pb::DT_INT64, pb::DT_QINT8});
    const bool gives_strings = KernelFamily(op) == "string" || op == "UnsortedSegmentJoin";
    CHECK((tried > 0 || gives_strings));
  }
}

}  // namespace
}  // namespace opcompat
