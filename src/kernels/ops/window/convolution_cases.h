#pragma once

#include "kernels/inputs/case_set.h"

// The kinds of convolution op, and their cases.
namespace opcompat {

// A convolution relates three tensors. Each op computes one of them, or its gradient, from the
// other two.
enum class ConvolutionPart { kResult, kImages, kFilter };

struct ConvolutionKind {
  int spatial_axes;
  // Each channel is a group of its own, and the filter's last size is the results of one channel.
  bool is_depthwise;
};

inline constexpr ConvolutionKind kPlanarConvolution{2, false}, kDepthwiseConvolution{2, true},
    kVolumeConvolution{3, false};

}  // namespace opcompat

namespace opcompat::inputs {

Recipe ConvolutionCases(ConvolutionKind kind, ConvolutionPart computed);

// For Conv, which takes any number of spatial and batch axes.
void ConvCases(CaseSet& cases);

}  // namespace opcompat::inputs
