#include "kernels/ops/nn/batch_norm.h"

namespace opcompat::kernels {
namespace {

// The weight of this batch's moments in the running ones. In inference they do not change.
Wide WeightOfBatch(const OpNode& node) {
  return node.Bool("is_training") ? node.Float("exponential_avg_factor", 1) : 0;
}

Shapes ShapeOfBatchNorm(const ShapeContext& context) {
  const ChannelRows layout(context.node());
  Shape images = context.WithRank(0, layout.rank());
  Int& channels = images[layout.axis()];
  channels = MergeChannels(context, channels, {1, 2});
  for (const int moment : {3, 4}) context.WithRank(moment, 1);
  if (WeightOfBatch(context.node()) != 1) channels = MergeChannels(context, channels, {3, 4});
  Shapes shapes(5, Shape{channels});
  shapes[0] = images;
  // A sixth output is scratch space, whose shape depends on the device.
  shapes.resize(context.node().op->output_arg_size());
  return shapes;
}

Tensors RunBatchNorm(const KernelContext& context) {
  const ChannelRows layout(context.node);
  std::vector<Array<Wide>> rows = layout.Split(context.inputs[0]);
  const Array<Wide> scale = Load<Wide>(context.inputs[1]), offset = Load<Wide>(context.inputs[2]);
  const Wide epsilon = context.node.Float("epsilon"), weight = WeightOfBatch(context.node);
  const auto load_moment = [&](int input) -> Array<Wide> {
    if (weight == 1) return Array<Wide>::Zero(scale.size());
    return Load<Wide>(context.inputs[input]);
  };
  Array<Wide> running_mean = load_moment(3), running_variance = load_moment(4);
  Array<Wide> mean = running_mean, variance = running_variance;
  for (Int c = 0; c < scale.size(); ++c) {
    if (context.node.Bool("is_training")) {
      const auto count = static_cast<Wide>(rows[c].size());
      mean[c] = rows[c].sum() / count;
      const Wide squares = (rows[c] - mean[c]).square().sum();
      variance[c] = squares / count;
      running_mean[c] = (1 - weight) * running_mean[c] + weight * mean[c];
      running_variance[c] =
          (1 - weight) * running_variance[c] + weight * squares / std::max<Wide>(count - 1, 1);
    }
    rows[c] = (rows[c] - mean[c]) * (scale[c] / std::sqrt(variance[c] + epsilon)) + offset[c];
  }
  Tensors outputs{layout.Join(rows, context.dtype(), context.shape())};
  for (const Array<Wide>* moment : {&running_mean, &running_variance, &mean, &variance})
    outputs.push_back(Store(*moment, context.dtype(1), context.shape(1)));
  if (context.output_dtypes.size() > 5) outputs.push_back(ScalarTensor(0, context.dtype(5)));
  return outputs;
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Arrays BatchNormalization(const Call& call) {
  const Array &images = call[0], &old_mean = call[3], &old_variance = call[4];
  const std::vector<Index> offsets = OffsetsByChannel(call.node, images);
  const Shape channels{std::ssize(offsets)};
  const bool is_training = call.node.Bool("is_training");
  const Real weight = call.node.Float("exponential_avg_factor", 1);
  Require(call[1].shape == channels && call[2].shape == channels,
          "each channel needs a scale and an offset");
  Require(old_mean.rank() == 1 && old_variance.rank() == 1, "the moments must be vectors");
  Require((is_training && weight == 1) ||
              (old_mean.shape == channels && old_variance.shape == channels),
          "each channel needs a mean and a variance");

  Computation computation(NormalizingDtype(images.dtype));
  const Inexacts x = computation.Constants(images);
  const Inexacts scale = computation.Constants(call[1]), offset = computation.Constants(call[2]);
  const pb::DataType moment_dtype = old_mean.dtype;
  Arrays outputs(5, Filled(moment_dtype, channels, Unspecified()));
  outputs[0] = {images.dtype, images.shape, std::vector<Element>(x.size())};
  for (std::size_t c = 0; c < offsets.size() && !x.empty(); ++c) {
    ChannelBatch batch(computation, x, offsets[c]);
    if (is_training) {
      batch.UseOwnMoments();
      const auto running = [&](const Array& old, const Inexact& own) {
        if (weight == 1) return own.AsElement(moment_dtype);
        const Inexact kept = 1 - computation.Attribute(weight);
        return (kept * old.elements[c].real() + weight * own).AsElement(moment_dtype);
      };
      // Only the running variance has Bessel's correction.
      const auto count = static_cast<Real>(offsets[c].size());
      outputs[1].elements[c] = running(old_mean, batch.mean());
      outputs[2].elements[c] =
          running(old_variance, batch.variance() * count / std::max<Real>(count - 1, 1));
      outputs[3].elements[c] = batch.mean().AsElement(moment_dtype);
      outputs[4].elements[c] = batch.variance().AsElement(moment_dtype);
    } else {
      batch.UseMoments(old_mean.elements[c].real(), old_variance.elements[c].real());
      outputs[1].elements[c] = old_mean.elements[c];
      outputs[2].elements[c] = old_variance.elements[c];
    }
    const Inexacts y = batch.Normalized(scale[c], offset[c], call.node.Float("epsilon"));
    for (std::size_t n = 0; n < y.size(); ++n)
      outputs[0].elements[offsets[c][n]] = y[n].AsElement(images.dtype);
  }
  if (call.node.op->output_arg_size() > 5) outputs.push_back({moment_dtype, {}, {Unspecified()}});
  return outputs;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// The given mean and variance have `known` channels. Plain training does not read them.
std::vector<Input> BatchNormInputs(const NormalizedBatch& batch, std::int64_t known) {
  return {{batch.images.shape, batch.images},
          Data({batch.channels()}),
          Data({batch.channels()}),
          Data({known}),
          Data({known}, Fill::kPositive)};
}

void BatchNormCases(CaseSet& cases) {
  for (const NormalizedBatch& batch : BatchesToNormalize(cases, true))
    cases.Add(BatchNormInputs(batch, 0), batch.AsAttrs(true));
  const std::vector<NormalizedBatch> batches = BatchesToNormalize(cases, false);
  for (const NormalizedBatch& batch : batches)
    cases.Add(BatchNormInputs(batch, batch.channels()), batch.AsAttrs(false));
  const NormalizedBatch& usual = batches.front();
  for (const float weight : {0.25F, 0.0F}) {
    for (const bool is_training : {true, false}) {
      cases.Add(BatchNormInputs(usual, usual.channels()),
                {{"exponential_avg_factor", weight}, {"is_training", is_training}});
    }
  }
  cases.AddLongSums([dtype = cases.dtype()](auto count, auto term) {
    return Sample{BatchNormInputs(LongBatch(dtype, count, term), 0)};
  });
  cases.Add(BatchNormInputs(usual, usual.channels() + 1), usual.AsAttrs(false));
  cases.Add({Data({2, 1, 1, 3}), Data({2}), Data({3}), Data({0}), Data({0})});
  cases.Add({Data({2, 3}), Data({3}), Data({3}), Data({0}), Data({0})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs BatchNormOps() {
  const auto version = [](std::string_view name, std::size_t outputs) -> OpSpec {
    ArgRoles args = Takes(kData, kFloating, kFloating, kFloating, kFloating).Gives(kData);
    args.outputs.resize(outputs, kFloating);
    return {name,
            args,
            kRealFloat,
            ShapeOfBatchNorm,
            RunBatchNorm,
            inputs::BatchNormCases,
            Judged(judge::BatchNormalization)};
  };
  return {version("FusedBatchNorm", 5), version("FusedBatchNormV2", 5),
          version("FusedBatchNormV3", 6)};
}

}  // namespace opcompat::kernels
