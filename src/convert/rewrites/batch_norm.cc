#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

// The depth and the height become one axis, which changes no channel's moments.
Values NormalizeVolumeAsImage(const OldNode& n, NodeBuilder& b) {
  const std::string format = n.String("data_format");
  DeclineUnless(format == "NDHWC" || format == "NCDHW");
  const int depth = format == "NDHWC" ? 1 : 2;
  Values inputs = n.inputs();
  const Value rows = Product(b, SizesOf(b, n.in(0), depth, depth + 2));
  inputs[0] = Reshaped(b, n.in(0),
                       {SizesOf(b, n.in(0), 0, depth), rows, SizesOf(b, n.in(0), depth + 2, 5)});
  Values outputs = b.AddLike(n, n.op(), std::move(inputs),
                             {{"data_format", StringAttr(depth == 1 ? "NHWC" : "NCHW")}});
  outputs[0] = Reshaped(b, outputs[0], {ShapeOf(b, n.in(0))});
  return outputs;
}

// The factor matters only in training, where the op then returns running moments. Old kernels
// insist on empty moments in training.
Values UpdateMomentsOutside(const OldNode& n, NodeBuilder& b) {
  const float factor = n.Float("exponential_avg_factor");
  const bool is_training = n.Bool("is_training");
  DeclineUnless(factor != 1);
  Values inputs = n.inputs();
  if (is_training) inputs[3] = inputs[4] = b.Constant(Tensor::Zeros(n.in(3).dtype, {0}));
  Values outputs =
      b.AddLike(n, n.op(), std::move(inputs), {{"exponential_avg_factor", FloatAttr(1)}});
  for (std::size_t moment = 1; is_training && moment <= 2; ++moment) {
    const Value& old = n.in(moment + 2);
    const Value kept = b.Add("Mul", {old, b.Scalar(old.dtype, 1 - factor)});
    const Value added = b.Add("Mul", {outputs[moment], b.Scalar(old.dtype, factor)});
    outputs[moment] = b.Add("Add", {kept, added});
  }
  return outputs;
}

}  // namespace

Rewrites BatchNormRewrites() {
  return {
      {"FusedBatchNormV3", "reshaped to four dimensions", Exactness::kWithinRounding,
       NormalizeVolumeAsImage},
      {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", "its running moments computed apart",
       Exactness::kWithinRounding, UpdateMomentsOutside},
      // The sixth output is scratch space for the gradient.
      Renaming("FusedBatchNormV3", "FusedBatchNormV2"),
      Renaming("FusedBatchNormV2", "FusedBatchNorm"),
  };
}

}  // namespace opcompat
