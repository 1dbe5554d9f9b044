#include <algorithm>

#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

// The sizes of each axis, in groups of `width`, with the channels' group moved to the end.
Indices WithChannelsLast(Indices sizes, std::ptrdiff_t width) {
  if (std::ssize(sizes) > 2 * width) {
    std::rotate(sizes.begin() + width, sizes.begin() + 2 * width, sizes.end());
  }
  return sizes;
}

int RankInLayout(const OldNode& n) {
  if (n.op().starts_with("BiasAdd")) return KnownRank(n.in(0), "the input");
  return static_cast<int>(n.String("data_format").size());
}

// `roles` has a letter for each input, and after a blank one for the first output: `i` is a batch
// of images, `s` has a size for each of its axes, and `-` does not depend on the layout.
Rewrite Transposing(std::string ops, std::string_view roles) {
  const auto build = [roles](const OldNode& n, NodeBuilder& b) {
    const std::string format = n.String("data_format");
    DeclineUnless(format == "NCHW" || format == "NCDHW");
    const int rank = RankInLayout(n);
    const Indices order = WithChannelsLast(Axes(rank), 1);
    Values inputs = n.inputs();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (roles.at(i) == 'i') inputs[i] = Transposed(b, inputs[i], order);
      if (roles.at(i) != 's') continue;
      DeclineUnless(KnownSize(inputs[i], 0, "a list of sizes") == rank, "a list of sizes is short");
      inputs[i] = Gathered(b, inputs[i], b.Ints(order));
    }
    AttrMap attrs{{"data_format", StringAttr(format == "NCHW" ? "NHWC" : "NDHWC")}};
    for (const char* list : {"dilations", "explicit_paddings", "ksize", "strides"}) {
      const int width = std::string_view(list) == "explicit_paddings" ? 2 : 1;
      if (n.Has(list)) attrs[list] = IntListAttr(WithChannelsLast(n.Ints(list), width));
    }
    Values outputs = b.AddLike(n, n.op(), std::move(inputs), std::move(attrs));
    if (roles.back() == 'i' && rank > 2) {
      Indices back = Axes(rank);
      std::rotate(back.begin() + 1, back.end() - 1, back.end());
      outputs[0] = Transposed(b, outputs[0], back);
    }
    return outputs;
  };
  return {std::move(ops), "transposed to channels last and back", Exactness::kWithinRounding,
          build};
}

}  // namespace

Rewrites LayoutRewrites() {
  return {
      Transposing("AvgPool AvgPool3D DepthToSpace MaxPool MaxPool3D SpaceToDepth", "i i"),
      Transposing("BiasAdd Conv2D Conv3D DepthwiseConv2dNative", "i- i"),
      Transposing("Conv2DBackpropInput Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput",
                  "s-i i"),
      Transposing("Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter",
                  "i-i -"),
      Transposing("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", "i---- i"),
      Transposing("MaxPoolV2", "iss i"),
      Transposing("AvgPoolGrad", "si i"),
      Transposing("MaxPoolGrad", "iii i"),
  };
}

}  // namespace opcompat
