// Elementwise ops, reductions, scans and Fourier transforms.

#include <algorithm>

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {
namespace {

Shapes BroadcastInputs(const RuleContext& context) {
  return {BroadcastAtImport(context.shape(0), context.shape(1))};
}

Shapes EqualAtImport(const RuleContext& context) {
  return context.node().Bool("incompatible_shape_error", true) ? BroadcastInputs(context)
                                                               : Shapes{};
}

Shapes SelectV2AtImport(const RuleContext& context) {
  return {
      BroadcastAtImport(context.shape(0), BroadcastAtImport(context.shape(1), context.shape(2)))};
}

Shapes SelectAtImport(const RuleContext& context) {
  const MaybeShape data = MergeShapes(context.shape(1), context.shape(2), "the shapes of t and e");
  const MaybeShape& condition = context.shape(0);
  if (!data || !condition || condition->empty()) return {data};
  if (RankOf(*condition) > 1 || data->empty()) {
    return {MergeShapes(data, condition, "the shapes of the condition and the data")};
  }
  MergeSizes(condition->front(), data->front(), "the condition's length and the first size");
  return {data};
}

// An axis may be named twice, and graphs before version 21 may give the axes in any shape.
Shapes ReductionAtImport(const RuleContext& context) {
  if (context.producer() >= 21) context.WithRankAtMost(1, 1);
  const MaybeShape& input = context.shape(0);
  if (!input) return {};
  const bool keep_dims = context.node().Bool("keep_dims");
  const std::optional<Indices> axes = context.Constant(1);
  if (!axes) return {keep_dims ? UnknownDims(RankOf(*input)) : std::nullopt};
  std::vector<bool> is_reduced(input->size());
  for (const std::int64_t axis : *axes) is_reduced[NormalizeAxis(axis, RankOf(*input))] = true;
  Shape shape;
  for (int axis = 0; axis < RankOf(*input); ++axis) {
    if (!is_reduced[axis] || keep_dims) shape.push_back(is_reduced[axis] ? 1 : (*input)[axis]);
  }
  return {shape};
}

Shapes ArgMaxAtImport(const RuleContext& context) {
  const std::optional<std::int64_t> axis = context.ScalarConstant(1);
  const MaybeShape& input = context.shape(0);
  if (!input) return {};
  if (RankOf(*input) <= 1) return {Shape{}};
  if (!axis) return {UnknownDims(RankOf(*input) - 1)};
  return {WithoutAxis(*input, NormalizeAxis(*axis, RankOf(*input)))};
}

Shapes UnsortedSegmentsAtImport(const RuleContext& context) {
  if (!context.shape(1)) return {};
  const std::int64_t count = context.SizeAt(2);
  if (!context.shape(0)) return {};
  return {Chain({count}, Tail(*context.shape(0), RankOf(*context.shape(1))))};
}

Shapes RealFourierAtImport(const RuleContext& context) {
  const std::int64_t axes = context.WithRank(1, 1)[0];
  if (!context.shape(0) || !IsKnown(axes)) return {};
  Shape lengths = context.value(1) != nullptr ? *SizesIn(context.input(1)) : *UnknownDims(axes);
  const bool is_forward = context.node().op->name().starts_with('R');
  if (is_forward && lengths.back() > 0) lengths.back() = lengths.back() / 2 + 1;
  return {Chain(Head(*context.shape(0), RankOf(*context.shape(0)) - axes), lengths)};
}

Shapes DenseBincountAtImport(const RuleContext& context) {
  const MaybeShape input = context.WithRankAtMost(0, 2);
  const std::int64_t size = context.SizeAt(1);
  if (!input || input->empty()) return {};
  return {RankOf(*input) == 1 ? Shape{size} : Shape{IsKnown(size) ? input->front() : size, size}};
}

}  // namespace

ShapeRecords MathShapes() {
  return {
      {"Abs Acos Acosh Angle Asin Asinh Atan Atanh BesselI0 BesselI0e BesselI1 BesselI1e BesselJ0 "
       "BesselJ1 BesselK0 BesselK0e BesselK1 BesselK1e BesselY0 BesselY1 Cast Ceil ClipByValue "
       "ComplexAbs Conj Cos Cosh Cumprod Cumsum CumulativeLogsumexp Dawsn Digamma Erf Erfc Erfinv "
       "Exp Expint Expm1 Floor FresnelCos FresnelSin Imag Inv InvGrad Invert IsFinite IsInf IsNan "
       "Lgamma Log Log1p LogicalNot Ndtri Neg PopulationCount Real Reciprocal ReciprocalGrad Rint "
       "Round Rsqrt RsqrtGrad Sigmoid SigmoidGrad Sign Sin Sinh Spence Sqrt SqrtGrad Square Tan "
       "Tanh TanhGrad",
       {"-> #0"}},
      {"Add AddV2 Atan2 BitwiseAnd BitwiseOr BitwiseXor Complex Div DivNoNan FloorDiv FloorMod "
       "Greater GreaterEqual Igamma IgammaGradA Igammac LeftShift Less LessEqual LogicalAnd "
       "LogicalOr Maximum Minimum Mod Mul MulNoNan NextAfter Polygamma Pow RealDiv RightShift "
       "SquaredDifference Sub TruncateDiv TruncateMod Xdivy Xlog1py Xlogy Zeta",
       {"", BroadcastInputs}},
      {"Equal NotEqual", {"", EqualAtImport}},
      {"ApproximateEqual", {"x x -> #0"}},
      {"AddN", {"x -> x"}},
      {"AccumulateNV2", {"-> @shape"}},
      {"Betainc", {"", LikeKernel}},
      {"Bitcast", {"", LikeKernel}},
      {"Select", {"", SelectAtImport}},
      {"SelectV2", {"", SelectV2AtImport}},

      {"All Any EuclideanNorm Max Mean Min Prod ReduceJoin Sum", {"", ReductionAtImport}},
      {"ArgMax ArgMin", {"", ArgMaxAtImport}},
      {"SegmentMax SegmentMean SegmentMin SegmentProd SegmentSum", {"[?,r...] [?] -> [?,r...]"}},
      {"SegmentMaxV2 SegmentMinV2 SegmentProdV2 SegmentSumV2 UnsortedSegmentJoin "
       "UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum",
       {"[i...,...] i []", UnsortedSegmentsAtImport}},
      {"Bincount", {"? []=[n] -> [n]"}},
      {"DenseBincount", {"? []", DenseBincountAtImport}},
      {"HistogramFixedWidth", {"? [2] []", LikeKernel}},

      {"FFT IFFT", {"[?,...] -> #0"}},
      {"FFT2D IFFT2D", {"[?,?,...] -> #0"}},
      {"FFT3D IFFT3D", {"[?,?,?,...] -> #0"}},
      {"IRFFT RFFT", {"[?,...] [1]", RealFourierAtImport}},
      {"IRFFT2D RFFT2D", {"[?,?,...] [2]", RealFourierAtImport}},
      {"IRFFT3D RFFT3D", {"[?,?,?,...] [3]", RealFourierAtImport}},
  };
}

}  // namespace opcompat::kernels
