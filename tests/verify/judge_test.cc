#include "kernels/judge/judge.h"

#include <cmath>

#include "kernels/inputs/values.h"
#include "registry/dtype.h"
#include "support/catch.h"
#include "verify/compare/comparison.h"
#include "verify/fixtures.h"

namespace opcompat {
namespace {

using judge::Number;
using judge::Real;

// The judge's one result for scalars of that dtype.
judge::Element ResultOf(const std::string& op, pb::DataType dtype,
                        const std::vector<Number>& scalars, const AttrMap& attrs = {}) {
  std::vector<Tensor> tensors;
  tensors.reserve(scalars.size());
  for (const Number scalar : scalars)
    tensors.push_back(inputs::TensorWith(dtype, {}, {scalar}).value());
  return judge::Judge(op, MakeCall(*BundledOps().Get(op).def, attrs, tensors))
      .outputs.at(0)
      .elements.at(0);
}

TEST_CASE("narrow floats are decoded, and rounded to even") {
  const auto& half = *judge::FloatFormatOf(pb::DT_HALF);
  CHECK(half.Decode(0x3c00) == 1);
  CHECK(half.Decode(0x8001) == -0x1p-24L);
  CHECK(half.Round(2049) == 2048);
  CHECK(half.Round(2051) == 2052);
  CHECK(half.Round(65519) == 65504);
  CHECK(half.Round(65520) == judge::kInfinity);
  CHECK(judge::FloatFormatOf(pb::DT_BFLOAT16)->Decode(0x4049) == 3.140625L);
  CHECK(judge::FloatFormatOf(pb::DT_FLOAT8_E5M2)->max() == 57344);
  CHECK(judge::FloatFormatOf(pb::DT_FLOAT8_E5M2FNUZ)->max() == 57344);
  CHECK(judge::FloatFormatOf(pb::DT_FLOAT8_E4M3FN)->max() == 448);
  CHECK(judge::FloatFormatOf(pb::DT_FLOAT8_E4M3FNUZ)->max() == 240);
  CHECK(judge::FloatFormatOf(pb::DT_FLOAT8_E4M3B11FNUZ)->max() == 30);
  CHECK(judge::FloatFormatOf(pb::DT_DOUBLE)->max() == std::numeric_limits<double>::max());
}

TEST_CASE("the kernels and the judge decode every value of every float8 alike") {
  for (const pb::DataType dtype : DtypesOfKind(DtypeKind::kFloat8)) {
    const Tensor values = inputs::AllValues(dtype).at(0);
    const pb::OpDef& cast = *BundledOps().Get("Cast").def;
    const Tensor wide = RunKernel(MakeCall(cast, {{"DstT", TypeAttr(pb::DT_DOUBLE)}}, {values}))[0];
    for (std::int64_t bits = 0; bits < values.size(); ++bits) {
      CAPTURE(DtypeName(dtype), bits);
      const judge::Real judged = judge::Load(values, bits).real();
      const auto computed = wide.Get<double>(bits);
      CHECK((judged == computed || (std::isnan(judged) && std::isnan(computed))));
    }
  }
}

TEST_CASE("every value of a narrow dtype is stored as it was loaded") {
  for (const pb::DataType dtype :
       {pb::DT_HALF, pb::DT_BFLOAT16, pb::DT_FLOAT8_E5M2, pb::DT_FLOAT8_E4M3FN,
        pb::DT_FLOAT8_E5M2FNUZ, pb::DT_INT4, pb::DT_INT16, pb::DT_BOOL}) {
    for (const Tensor& values : inputs::AllValues(dtype)) {
      Tensor copy = values;
      for (std::int64_t n = 0; n < values.size(); ++n) {
        const Number value = judge::Load(values, n);
        if (!std::isnan(value.real())) judge::Store(copy, n, value);
      }
      CHECK(copy == values);
    }
  }
}

TEST_CASE("special functions are right far beyond double precision") {
  const auto is_near = [](const judge::Element& got, Real want) {
    return std::abs(got.real() / want - 1) < 1e-17L;
  };
  // By mpmath.
  CHECK(is_near(ResultOf("Zeta", pb::DT_DOUBLE, {2, 1}), 1.64493406684822643647L));
  CHECK(is_near(ResultOf("Zeta", pb::DT_DOUBLE, {1.5L, 1}), 2.61237534868548834335L));
  CHECK(is_near(ResultOf("Polygamma", pb::DT_DOUBLE, {2, 1}), -2.40411380631918857080L));
  CHECK(is_near(ResultOf("Digamma", pb::DT_DOUBLE, {1}), -0.57721566490153286061L));
  CHECK(std::abs(ResultOf("Igamma", pb::DT_FLOAT, {1e6L, 1e6L}).real() - 0.500133L) < 1e-6L);
}

TEST_CASE("what is undefined is left open, and a convention has a set of right results") {
  CHECK_FALSE(ResultOf("Add", pb::DT_INT8, {127, 1}).IsSpecified());
  CHECK(ResultOf("AddV2", pb::DT_UINT8, {255, 2}).real() == 1);
  CHECK(ResultOf("Mul", pb::DT_UINT64, {0x1p64L - 1, 0x1p64L - 1}).real() == 1);
  CHECK_FALSE(ResultOf("Mod", pb::DT_INT32, {-0x1p31L, -1}).IsSpecified());
  CHECK_FALSE(
      ResultOf("Cast", pb::DT_FLOAT, {300}, {{"DstT", TypeAttr(pb::DT_INT8)}}).IsSpecified());
  const judge::Element on_the_cut = ResultOf("Sqrt", pb::DT_COMPLEX64, {-4});
  CHECK(on_the_cut.value == Number(0, 2));
  REQUIRE(on_the_cut.other_choice);
  CHECK(on_the_cut.other_choice->value == Number(0, -2));
  CHECK(ResultOf("Sqrt", pb::DT_COMPLEX64, {4}).value == Number(2));
  CHECK(ResultOf("Digamma", pb::DT_FLOAT, {-2}).other_choice);
  CHECK(ResultOf("FloorDiv", pb::DT_DOUBLE, {1, 0.1L}).other_choice);
  CHECK(ResultOf("Log", pb::DT_FLOAT, {1e-40L}).tolerated == judge::ToleratedDeviation::kSubnormal);
  CHECK(ResultOf("Maximum", pb::DT_FLOAT, {judge::kNan, 1}).tolerated ==
        judge::ToleratedDeviation::kNanConvention);
}

TEST_CASE("a result is compared to the bound of its kind and dtype") {
  const auto wrong_elements = [](pb::DataType dtype, judge::Bound bound, Real ulps) {
    const Real got = 1 + ulps * judge::FloatFormatOf(dtype)->epsilon();
    const judge::Array want{dtype, {}, {{1, bound}}};
    return !CompareOutputs({inputs::TensorWith(dtype, {}, {got}).value()}, {want})
                .wrong_elements.empty();
  };
  using enum judge::Bound;
  for (const auto& [dtype, bound, allowed] : {std::tuple(pb::DT_FLOAT, kCorrectlyRounded, 0),
                                              {pb::DT_HALF, kApproximate, 3},
                                              {pb::DT_BFLOAT16, kSpecialFunction, 3},
                                              {pb::DT_FLOAT, kApproximate, 8},
                                              {pb::DT_DOUBLE, kSpecialFunction, 64},
                                              {pb::DT_COMPLEX64, kApproximate, 32}}) {
    CHECK_FALSE(wrong_elements(dtype, bound, allowed));
    CHECK(wrong_elements(dtype, bound, allowed + 1));
  }
}

}  // namespace
}  // namespace opcompat
