// Ops that resize, crop, adjust and encode images, and that select boxes.

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {
namespace {

Shapes SuppressionAtImport(const RuleContext& context) {
  const bool is_padded = context.node().Bool("pad_to_max_output_size");
  Shapes outputs(context.output_count(), Shape{is_padded ? context.SizeAt(2) : kUnknownSize});
  outputs.back() = Shape{};
  return outputs;
}

Shapes CombinedSuppressionAtImport(const RuleContext& context) {
  const Shape boxes = context.WithRank(0, 4);
  const std::int64_t classes = context.WithRank(1, 3)[2];
  if (boxes[2] != 1)
    MergeSizes(boxes[2], classes, "the numbers of classes in the boxes and scores");
  const std::int64_t total = context.SizeAt(3);
  const std::int64_t count = context.node().Bool("pad_per_class") ? kUnknownSize : total;
  const Shape scores{boxes[0], count};
  return {Chain(scores, {4}), scores, scores, Shape{boxes[0]}};
}

// With 0 channels, the file decides how many there are.
Shapes DecodedImage(const RuleContext& context) {
  const std::int64_t channels = AtLeast(context.node().Int("channels"), 0, "attr 'channels'");
  if (context.node().Bool("expand_animations", false)) return {};
  return {Shape{kUnknownSize, kUnknownSize, channels == 0 ? kUnknownSize : channels}};
}

}  // namespace

ShapeRecords ImageShapes() {
  return {
      {"ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor ResizeNearestNeighborGrad "
       "ScaleAndTranslate",
       {"[n,?,?,c] [2]=[h,w] -> [n,h,w,c]"}},
      {"ResizeBicubicGrad ResizeBilinearGrad ScaleAndTranslateGrad", {"-> #1"}},
      {"ImageProjectiveTransformV2 ImageProjectiveTransformV3",
       {"[n,?,?,c] ? [2]=[h,w] -> [n,h,w,c]"}},
      {"CropAndResize", {"[?,?,?,c] [n,4] [n] [2]=[h,w] -> [n,h,w,c]"}},
      {"CropAndResizeGradBoxes", {"-> #2"}},
      {"CropAndResizeGradImage", {"? ? ? ~[n,h,w,c] -> [n,h,w,c]"}},
      {"ExtractGlimpse ExtractGlimpseV2", {"[n,?,?,c] [2]=[h,w] [n,2] -> [n,h,w,c]"}},
      {"AdjustHue AdjustSaturation", {"[?,?,?,...] -> #0"}},
      {"AdjustContrastv2", {"[?,?,?,...] [] -> #0"}},
      {"HSVToRGB RGBToHSV", {"[b...,3] -> [b...,3]"}},

      {"NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3", {"[n,4] [n] [] [] [] -> [?]"}},
      {"NonMaxSuppressionV4 NonMaxSuppressionV5", {"[n,4] [n] [] [] [] []", SuppressionAtImport}},
      {"NonMaxSuppressionWithOverlaps", {"[n,?] [n] [] [] [] -> [?]"}},
      {"CombinedNonMaxSuppression", {"[b,n,?,4] [b,n,?] [] [] [] []", CombinedSuppressionAtImport}},

      InBothStages("DecodeBmp DecodeImage DecodeJpeg DecodePng", {"[]", DecodedImage}),
      InBothStages("ExtractJpegShape", {"[] -> [3]"}),
      InBothStages("DecodeGif", {"[] -> [?,?,?,3]"}),
      InBothStages("EncodeJpeg", {"[?,?,?] -> []"}),
      InBothStages("EncodePng", {"[b...,?,?,?] -> b"}),
  };
}

}  // namespace opcompat::kernels
