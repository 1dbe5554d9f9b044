#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "kernels/core/elementwise.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// These pass NaN on. They take one element, since Eigen 5's SSE2 code misorders 64-bit integers.
template <typename T>
T Rectified(T x) {
  return x <= T{0} ? T{0} : x;
}

template <typename T>
T RectifiedToSix(T x) {
  return x >= T{6} ? T{6} : Rectified(x);
}

Tensors RunLeakyRelu(const KernelContext& context) {
  const Array<double> x = Load<double>(context.inputs[0]);
  const double alpha = context.node.Float("alpha");
  return {Store((x > 0).select(x, alpha * x), context.dtype(), context.shape())};
}

int BiasAxis(const OpNode& node, int rank) {
  return Choice(node, "data_format", {"NHWC", "NCHW"}) == "NCHW" ? 1 : rank - 1;
}

Shapes ShapeOfBiasAdd(const ShapeContext& context) {
  MaybeShape shape = context.WithRankAtLeast(0, 2);
  const Int bias_count = context.WithRank(1, 1)[0];
  if (shape) {
    Int& channels = (*shape)[BiasAxis(context.node(), RankOf(*shape))];
    channels = MergeSizes(channels, bias_count, "the numbers of channels and of biases");
  }
  return {shape};
}

Tensors RunBiasAdd(const KernelContext& context) {
  const Tensor& value = context.inputs[0];
  Shape aligned(value.shape.size(), 1);
  aligned[BiasAxis(context.node, value.rank())] = context.inputs[1].size();
  const Tensor bias = Broadcast(Reshaped(context.inputs[1], aligned), value.shape);
  return {Dispatch(SumTypes{}, value.dtype, [&]<typename T>(T) {
    return Store(Load<T>(value) + Load<T>(bias), value.dtype, value.shape);
  })};
}

// Replaces each run of elements along the last axis with what `function` makes of it.
template <typename Function>
Tensors MapLastAxis(const Tensor& input, const Function& function) {
  Array<Wide> values = Load<Wide>(input);
  const Int length = input.shape.back();
  for (Int start = 0; start < values.size(); start += length) {
    values.segment(start, length) = function(values.segment(start, length));
  }
  return {Store(values, input.dtype, input.shape)};
}

Array<Wide> LogSoftmax(const Array<Wide>& logits) {
  Eigen::Index largest = 0;
  const Array<Wide> shifted = logits - logits.maxCoeff(&largest);
  // The largest term is 1. Leaving it to log1p keeps the digits of the others.
  Array<Wide> terms = shifted.exp();
  terms[largest] -= 1;
  return shifted - std::log1p(terms.sum());
}

Shapes ShapeOfSoftmax(const ShapeContext& context) { return {context.WithRankAtLeast(0, 1)}; }

Tensors RunLogSoftmax(const KernelContext& context) {
  return MapLastAxis(context.inputs[0], LogSoftmax);
}

Tensors RunSoftmax(const KernelContext& context) {
  return MapLastAxis(context.inputs[0], [](const Array<Wide>& logits) -> Array<Wide> {
    return LogSoftmax(logits).exp();
  });
}

Shapes ShapeOfLrn(const ShapeContext& context) {
  AtLeast(context.node().Int("depth_radius"), 0, "attr 'depth_radius'");
  return {context.WithRank(0, 4)};
}

Tensors RunLrn(const KernelContext& context) {
  const Int radius = std::min(context.node.Int("depth_radius"), context.shape().back());
  const Wide bias = context.node.Float("bias");
  const Wide alpha = context.node.Float("alpha");
  const Wide beta = context.node.Float("beta");
  return MapLastAxis(context.inputs[0], [&](const Array<Wide>& x) {
    Array<Wide> normalized(x.size());
    for (Int i = 0; i < x.size(); ++i) {
      const Int first = std::max<Int>(i - radius, 0);
      const Int end = std::min<Int>(i + radius + 1, x.size());
      normalized[i] =
          x[i] / std::pow(bias + alpha * x.segment(first, end - first).square().sum(), beta);
    }
    return normalized;
  });
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array BiasAddition(const Call& call) {
  const bool channels_first = call.node.String("data_format", "NHWC") == "NCHW";
  Require(call[0].rank() >= 2 && call[1].rank() == 1, "the ranks are wrong");
  const std::int64_t axis = channels_first ? 1 : call[0].rank() - 1;
  Require(call[1].shape[0] == call[0].shape[axis], "there must be one bias for each channel");
  Call aligned = call;
  aligned.inputs[1].shape.resize(call[0].rank() - axis, 1);
  return Addition(aligned);
}

void AppendSoftmax(std::span<const Element> row, bool takes_log, std::vector<Element>& output) {
  const Real top = std::ranges::max(row, {}, &Element::real).real();
  Real sum = 0;
  for (const Element& logit : row) sum += std::exp(logit.real() - top);
  // The sum rounds, and so do the shift, the exponential and the last step.
  const Real roundings = static_cast<Real>(row.size()) + 2;
  for (const Element& logit : row) {
    const Real shifted = logit.real() - top;
    if (!std::isfinite(sum) || !std::isfinite(shifted)) {
      output.push_back(Unspecified());
    } else if (takes_log) {
      // The sum has a term of 1, whose rounding error the logarithm passes on unchanged.
      const Real value = shifted - std::log(sum);
      output.push_back({.value = value,
                        .bound = Bound::kApproximate,
                        .roundings = roundings,
                        .size = 1 - value,
                        .is_sum = true});
    } else {
      const Real value = std::exp(shifted) / sum;
      output.push_back({value, Bound::kApproximate, roundings - shifted, value});
    }
  }
}

Definition Softmax(bool takes_log) {
  return Single([=](const Call& call) {
    const Array& logits = call[0];
    const std::size_t length = logits.shape[Axis(-1, logits.rank())];
    Array output{logits.dtype, logits.shape};
    for (std::size_t first = 0; first < logits.elements.size(); first += length) {
      AppendSoftmax(std::span(logits.elements).subspan(first, length), takes_log, output.elements);
    }
    return output;
  });
}

Array LocalResponseNormalization(const Call& call) {
  const Array& input = call[0];
  const std::int64_t radius = call.node.Int("depth_radius");
  const Real bias = call.node.Float("bias"), alpha = call.node.Float("alpha"),
             beta = call.node.Float("beta");
  Require(input.rank() == 4 && radius >= 0, "the input must have rank 4");
  return Build(input.dtype, input.shape, [&](const Index& index) -> Element {
    Real squares = 0, roundings = 4;
    for (std::int64_t depth = 0; depth < input.shape[3]; ++depth) {
      if (std::abs(depth - index[3]) > radius) continue;
      squares += std::norm(input.At(Replaced(index, 3, depth)).value);
      roundings += 1;
    }
    const Real value = input.At(index).real() / std::pow(bias + alpha * squares, beta);
    if (!(bias > 0 && alpha >= 0 && std::isfinite(value))) return Unspecified();
    return {value, Bound::kApproximate, roundings * std::max(beta, 1.0L), std::abs(value)};
  });
}

Array LeakyRelu(const Call& call) {
  const Real alpha = call.node.Float("alpha");
  return Map(call, [=](const Operands& in) {
    const Real x = in.x.real();
    if (in.IsInteger()) return Unspecified();
    return x > 0 ? Exactly(x) : Element{x * alpha, Bound::kApproximate};
  });
}

Element EluOf(const Operands& in) {
  const Real x = in.x.real();
  if (in.IsInteger()) return Unspecified();
  return x > 0 ? Exactly(x) : Element{std::expm1(x), Bound::kApproximate};
}

Element ReluOf(const Operands& in) { return Larger({in.x}, {0}); }

Element Relu6Of(const Operands& in) { return Smaller(Larger({in.x}, {0}), {6}); }

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void BiasCases(CaseSet& cases) {
  cases.Add({Data({3, 19}), Data({19})});
  cases.Add({Data({1, 2, 2, 3}), Data({3})});
  cases.Add({Data({2, 3, 3, 3}), Data({3})}, {{"data_format", "NCHW"}});
  cases.Add({Data({0, 2}), Data({2})});
  cases.Add({Data({2, 3}), Data({2})});
}

void LeakyReluCases(CaseSet& cases) {
  UnaryCases(cases);
  for (const float alpha : {0.01F, 2.0F}) cases.Add({Data({kShort})}, {{"alpha", alpha}});
}

void SoftmaxCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{2, 4}, {3, 67}, {2, 2, 3}, {1, 1}, {0, 3}}) {
    cases.Add({Data(shape)});
  }
  // These overflow unless the largest is subtracted first.
  cases.Add({Matrix(3, {1000, 1004, 996, -1000, -1004, -996})});
}

void NormalizationCases(CaseSet& cases) {
  cases.Add({Data({1, 2, 2, 19})});
  for (const float beta : {0.5F, 0.75F, 1.0F}) {
    cases.Add({Data({2, 1, 2, 5})},
              {{"depth_radius", 1}, {"bias", 2.0F}, {"alpha", 0.25F}, {"beta", beta}});
  }
  cases.Add({Data({2, 3})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ActivationOps() {
  return {
      Unary<OrderedTypes>("Relu", kAnyReal, PerElement([](auto x) { return Rectified(x); }))
          .CheckedBy(Judged(judge::ReluOf)),
      Unary<OrderedTypes>("Relu6", kRealArithmetic,
                          PerElement([](auto x) { return RectifiedToSix(x); }))
          .CheckedBy(Judged(judge::Relu6Of)),
      Unary<Types<double>>("Elu", kRealFloat,
                           PerElement([](double x) { return x < 0 ? std::expm1(x) : x; }))
          .CheckedBy(Judged(judge::EluOf)),
      {"LeakyRelu", Takes(kData).Gives(kData), kRealFloat, ShapeOfFirstInput, RunLeakyRelu,
       inputs::LeakyReluCases, Judged(judge::LeakyRelu)},
      {"BiasAdd", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfBiasAdd, RunBiasAdd,
       inputs::BiasCases, Judged(judge::BiasAddition)},
      {"Softmax", Takes(kData).Gives(kData), kRealFloat, ShapeOfSoftmax, RunSoftmax,
       inputs::SoftmaxCases, Judged(judge::Softmax(false))},
      {"LogSoftmax", Takes(kData).Gives(kData), kRealFloat, ShapeOfSoftmax, RunLogSoftmax,
       inputs::SoftmaxCases, Judged(judge::Softmax(true))},
      {"LRN", Takes(kData).Gives(kData), kRealFloat, ShapeOfLrn, RunLrn, inputs::NormalizationCases,
       Judged(judge::LocalResponseNormalization)},
  };
}

}  // namespace opcompat::kernels
