#include <algorithm>
#include <cmath>

#include "kernels/core/elementwise.h"
#include "kernels/ops/families.h"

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

OpSpecs ActivationOps() {
  return {
      Unary<OrderedTypes>("Relu", kAnyReal, PerElement([](auto x) { return Rectified(x); })),
      Unary<OrderedTypes>("Relu6", kRealArithmetic,
                          PerElement([](auto x) { return RectifiedToSix(x); })),
      Unary<Types<double>>("Elu", kRealFloat,
                           PerElement([](double x) { return x < 0 ? std::expm1(x) : x; })),
      {"LeakyRelu", Takes(kData).Gives(kData), kRealFloat, ShapeOfFirstInput, RunLeakyRelu},
      {"BiasAdd", Takes(kData, kData).Gives(kData), kArithmetic, ShapeOfBiasAdd, RunBiasAdd},
      {"Softmax", Takes(kData).Gives(kData), kRealFloat, ShapeOfSoftmax, RunSoftmax},
      {"LogSoftmax", Takes(kData).Gives(kData), kRealFloat, ShapeOfSoftmax, RunLogSoftmax},
      {"LRN", Takes(kData).Gives(kData), kRealFloat, ShapeOfLrn, RunLrn},
  };
}

}  // namespace opcompat::kernels
