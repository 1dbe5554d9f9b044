#include "kernels/ops/nn/batch_norm.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfBatchNormGradient(const ShapeContext& context) {
  const ChannelRows layout(context.node());
  Shape images = MergeShapes(context.WithRank(0, layout.rank()), context.shape(1),
                             "the shapes of the images and of their gradients")
                     .value();
  Int& channels = images[layout.axis()];
  channels = MergeChannels(context, channels, {2, 3, 4});
  return {images, Shape{channels}, Shape{channels}, Shape{0}, Shape{0}};
}

Tensors RunBatchNormGradient(const KernelContext& context) {
  const ChannelRows layout(context.node);
  std::vector<Array<Wide>> gradients = layout.Split(context.inputs[0]);
  const std::vector<Array<Wide>> images = layout.Split(context.inputs[1]);
  const Array<Wide> scale = Load<Wide>(context.inputs[2]), mean = Load<Wide>(context.inputs[3]);
  const Array<Wide> variance = Load<Wide>(context.inputs[4]);
  Array<Wide> scale_gradient(scale.size()), offset_gradient(scale.size());
  for (Int c = 0; c < scale.size(); ++c) {
    Array<Wide>& gradient = gradients[c];
    const Wide deviation = std::sqrt(variance[c] + context.node.Float("epsilon"));
    const Array<Wide> normalized = (images[c] - mean[c]) / deviation;
    offset_gradient[c] = gradient.sum();
    scale_gradient[c] = (gradient * normalized).sum();
    if (context.node.Bool("is_training")) {
      gradient -= (offset_gradient[c] + normalized * scale_gradient[c]) /
                  static_cast<Wide>(gradient.size());
    }
    gradient *= scale[c] / deviation;
  }
  return {layout.Join(gradients, context.dtype(), context.shape()),
          Store(scale_gradient, context.dtype(1), context.shape(1)),
          Store(offset_gradient, context.dtype(2), context.shape(2)),
          Tensor::Zeros(context.dtype(3), {0}), Tensor::Zeros(context.dtype(4), {0})};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Differentiates the definition of the forward op.
Arrays BatchNormalizationGradient(const Call& call) {
  const Array &upstream = call[0], &images = call[1];
  const std::vector<Index> offsets = OffsetsByChannel(call.node, images);
  const Shape channels{std::ssize(offsets)};
  Require(upstream.shape == images.shape, "the shapes differ");
  for (const int input : {2, 3, 4})
    Require(call[input].shape == channels, "each channel needs a scale, a mean and a variance");

  Computation computation(NormalizingDtype(images.dtype));
  const Inexacts x = computation.Variables(images), scale = computation.Variables(call[2]);
  const Inexacts offset = computation.Variables(Filled(images.dtype, channels, {0}));
  for (std::size_t c = 0; c < offsets.size() && !x.empty(); ++c) {
    const Real mean = call[3].elements[c].real(), variance = call[4].elements[c].real();
    ChannelBatch batch(computation, x, offsets[c]);
    if (call.node.Bool("is_training")) {
      batch.UseOwnMoments();
      if (!batch.mean().Admits(mean) || !batch.variance().Admits(variance))
        throw UnspecifiedCall("the saved moments are not those of the batch");
    } else {
      batch.UseMoments(mean, variance);
    }
    const Inexacts y = batch.Normalized(scale[c], offset[c], call.node.Float("epsilon"));
    for (std::size_t n = 0; n < y.size(); ++n)
      computation.AddGradient(y[n], upstream.elements[offsets[c][n]].real());
  }
  computation.Backpropagate();
  const pb::DataType dtype = call[3].dtype;
  Arrays outputs(5, {dtype, {0}});
  outputs[0] = ArrayOfInexacts(images.dtype, images.shape, computation.GradientsOf(x));
  outputs[1] = ArrayOfInexacts(dtype, channels, computation.GradientsOf(scale));
  outputs[2] = ArrayOfInexacts(dtype, channels, computation.GradientsOf(offset));
  return outputs;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// The last version also takes scratch space, which is empty on the CPU.
std::vector<Input> WithScratchSpace(const OpNode& node, std::vector<Input> inputs) {
  inputs.resize(node.op->input_arg_size(), Data({0}));
  return inputs;
}

// With the moments that the forward op saves in training.
Sample TrainingGradientSample(const OpNode& node, const NormalizedBatch& batch, Input upstream) {
  const judge::Array images = judge::ArrayOf(batch.images);
  judge::Computation computation(pb::DT_DOUBLE);
  const judge::Inexacts x = computation.Constants(images);
  const OpNode layout{node.op, {{"data_format", StringAttr(batch.format)}}};
  std::vector<judge::Number> means, variances;
  for (const judge::Index& offsets : judge::OffsetsByChannel(layout, images)) {
    judge::ChannelBatch channel(computation, x, offsets);
    channel.UseOwnMoments();
    means.emplace_back(x.empty() ? 0 : channel.mean().value);
    variances.emplace_back(x.empty() ? 1 : channel.variance().value);
  }
  return {WithScratchSpace(node, {std::move(upstream),
                                  {images.shape, batch.images},
                                  Data({batch.channels()}),
                                  VectorOf(means),
                                  VectorOf(variances)}),
          batch.AsAttrs(true)};
}

void BatchNormGradientCases(CaseSet& cases) {
  const OpNode& node = cases.node();
  const auto add = [&](std::vector<Input> inputs, const Attrs& attrs) {
    cases.Add(WithScratchSpace(node, std::move(inputs)), attrs);
  };
  for (const NormalizedBatch& batch : BatchesToNormalize(cases, true)) {
    const Sample training = TrainingGradientSample(node, batch, Data(batch.images.shape));
    cases.Add(training.inputs, training.attrs);
  }
  for (const NormalizedBatch& batch : BatchesToNormalize(cases, false)) {
    const Shape &shape = batch.images.shape, channels{batch.channels()};
    add({Data(shape),
         {shape, batch.images},
         Data(channels),
         Data(channels),
         Data(channels, Fill::kPositive)},
        batch.AsAttrs(false));
  }
  // The gradients vary with the images, so that the terms of neither sum cancel.
  cases.AddLongSums([node, dtype = cases.dtype()](auto count, auto term) {
    const NormalizedBatch batch = LongBatch(dtype, count, term);
    return TrainingGradientSample(node, batch, {batch.images.shape, batch.images});
  });
  cases.AddLongSums([node](auto count, auto term) {
    const Input terms = Constant({count, 1, 1, 1}, term);
    return Sample{WithScratchSpace(node, {terms, terms, Vector({2}), Vector({0}), Vector({1})}),
                  {{"is_training", false}}};
  });
  const Input three = Data({3}, Fill::kPositive);
  add({Data({2, 1, 1, 3}), Data({1, 2, 1, 3}), three, three, three}, {});
  add({Data({2, 1, 1, 3}), Data({2, 1, 1, 3}), Data({2}), three, three}, {});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs BatchNormGradientOps() {
  const auto version = [](std::string_view name, std::size_t input_count) -> OpSpec {
    ArgRoles args = Takes(kData, kData).Gives(kData, kFloating, kFloating, kFloating, kFloating);
    args.inputs.resize(input_count, kFloating);
    return {name,
            args,
            kRealFloat,
            ShapeOfBatchNormGradient,
            RunBatchNormGradient,
            inputs::BatchNormGradientCases,
            ByLaw(judge::BatchNormalizationGradient)};
  };
  return {version("FusedBatchNormGrad", 5), version("FusedBatchNormGradV2", 5),
          version("FusedBatchNormGradV3", 6)};
}

}  // namespace opcompat::kernels
