#include "run_op.h"
#include "support/catch.h"

namespace opcompat {
namespace {

TEST_CASE("a convolution pads, strides and dilates") {
  CHECK(RunOp("Conv2D", {"int32[1,1,4,1] 1 2 3 4", "int32[1,2,1,1] 1 10"},
              {{"strides", IntListAttr({1, 1, 1, 1})}, {"padding", StringAttr("SAME")}}) ==
        "int32[1,1,4,1] 21 32 43 4");
  CHECK(RunOp("Conv2D", {"int32[1,1,4,1] 1 2 3 4", "int32[1,2,1,1] 1 10"},
              {{"strides", IntListAttr({1, 1, 1, 1})},
               {"padding", StringAttr("VALID")},
               {"dilations", IntListAttr({1, 1, 2, 1})}}) == "int32[1,1,2,1] 31 42");
  CHECK(RunOp("Conv2D", {"int32[1,1,1,4] 1 2 3 4", "int32[1,2,1,1] 1 10"},
              {{"strides", IntListAttr({1, 1, 1, 2})},
               {"padding", StringAttr("EXPLICIT")},
               {"explicit_paddings", IntListAttr({0, 0, 0, 0, 0, 0, 1, 1})},
               {"data_format", StringAttr("NCHW")}}) == "int32[1,1,1,3] 10 32 4");
  CHECK(RunOp("Conv2D", {"int32[1,1,1,1] 1", "int32[1,1,1,1] 1"},
              {{"strides", IntListAttr({1, 0, 1, 1})}, {"padding", StringAttr("SAME")}}) ==
        "invalid: a stride must be at least 1, not 0");
}

TEST_CASE("channels are convolved in groups") {
  CHECK(RunOp("Conv2D", {"float[1,1,1,4] 1 2 3 4", "float[1,1,2,2] 1 1 10 100"},
              {{"strides", IntListAttr({1, 1, 1, 1})}, {"padding", StringAttr("VALID")}}) ==
        "float[1,1,1,2] 21 403");
  CHECK(RunOp("DepthwiseConv2dNative", {"float[1,1,1,2] 1 10", "float[1,1,2,2] 1 2 3 4"},
              {{"strides", IntListAttr({1, 1, 1, 1})}, {"padding", StringAttr("VALID")}}) ==
        "float[1,1,1,4] 1 2 30 40");
}

TEST_CASE("the input's gradient spreads each value over its window") {
  CHECK(RunOp("Conv2DBackpropInput",
              {"int32[4] 1 1 3 1", "float[1,2,1,1] 1 10", "float[1,1,2,1] 2 3"},
              {{"strides", IntListAttr({1, 1, 1, 1})}, {"padding", StringAttr("VALID")}}) ==
        "float[1,1,3,1] 2 23 30");
  CHECK(RunOp("Conv2DBackpropInput", {"int32[2] 1 5", "float[1,2,1,1] 1 10", "float[1,1,2,1] 2 3"},
              {{"strides", IntListAttr({1, 1, 2, 1})}, {"padding", StringAttr("VALID")}}) ==
        "float[1,1,5,1] 2 20 3 30 0");
}

TEST_CASE("pooling leaves out the padding") {
  CHECK(RunOp("AvgPool", {"float[1,1,3,1] 1 2 6"},
              {{"ksize", IntListAttr({1, 1, 2, 1})},
               {"strides", IntListAttr({1, 1, 1, 1})},
               {"padding", StringAttr("SAME")}}) == "float[1,1,3,1] 1.5 4 6");
  CHECK(RunOp("MaxPool", {"int8[1,1,3,1] -1 -2 -6"},
              {{"ksize", IntListAttr({1, 1, 2, 1})},
               {"strides", IntListAttr({1, 1, 1, 1})},
               {"padding", StringAttr("SAME")}}) == "int8[1,1,3,1] -1 -2 -6");
  CHECK(RunOp("MaxPool", {"float[1,1,1,4] 1 2 4 3"},
              {{"ksize", IntListAttr({1, 1, 1, 2})},
               {"strides", IntListAttr({1, 1, 1, 2})},
               {"padding", StringAttr("VALID")}}) == "float[1,1,1,2] 2 4");
  CHECK(RunOp("MaxPool", {"qint8[1,1,1,2,4] 1 2 3 4 4 3 2 1"},
              {{"ksize", IntListAttr({1, 1, 1, 2})},
               {"strides", IntListAttr({1, 1, 1, 1})},
               {"padding", StringAttr("VALID")},
               {"data_format", StringAttr("NCHW_VECT_C")}}) == "qint8[1,1,1,1,4] 4 3 3 4");
}

TEST_CASE("activations honour their attrs") {
  CHECK(RunOp("LeakyRelu", {"float[2] -4 4"}, {{"alpha", FloatAttr(0.25)}}) == "float[2] -1 4");
  CHECK(RunOp("BiasAdd", {"int32[1,2,2] 0 0 0 0", "int32[2] 1 2"},
              {{"data_format", StringAttr("NCHW")}}) == "int32[1,2,2] 1 1 2 2");
  CHECK(RunOp("Softmax", {"float[2,2] 1000 1000 0 -inf"}) == "float[2,2] 0.5 0.5 1 0");
  CHECK(RunOp("LogSoftmax", {"float[2] 0 -50"}) == "float[2] -1.9287499e-22 -50");
  CHECK(RunOp("LRN", {"float[1,1,1,3] 3 4 0"},
              {{"depth_radius", IntAttr(1)}, {"bias", FloatAttr(0.0)}}) ==
        "float[1,1,1,3] 0.6 0.8 0");
}

TEST_CASE("resizing places pixels as its attrs say") {
  CHECK(RunOp("ResizeBilinear", {"uint8[1,1,2,1] 0 12", "int32[2] 1 4"}) ==
        "float[1,1,4,1] 0 6 12 12");
  CHECK(RunOp("ResizeBilinear", {"uint8[1,1,2,1] 0 12", "int32[2] 1 4"},
              {{"align_corners", BoolAttr(true)}}) == "float[1,1,4,1] 0 4 8 12");
  CHECK(RunOp("ResizeBilinear", {"uint8[1,1,2,1] 0 12", "int32[2] 1 4"},
              {{"half_pixel_centers", BoolAttr(true)}}) == "float[1,1,4,1] 0 3 9 12");
  CHECK(RunOp("ResizeNearestNeighbor", {"int32[1,1,4,1] 1 2 3 4", "int32[2] 1 2"},
              {{"half_pixel_centers", BoolAttr(true)}}) == "int32[1,1,2,1] 2 4");
}

TEST_CASE("a box is suppressed by a better one that overlaps it") {
  CHECK(RunOp("NonMaxSuppressionV4",
              {"float[3,4] 0 0 2 2 2 2 0 0.5 5 5 6 6", "float[3] 1 3 2", "int32[] 4", "float[] 0.5",
               "float[] 0"},
              {{"pad_to_max_output_size", BoolAttr(true)}}) == "int32[4] 1 2 0 0; int32[] 2");
}

TEST_CASE("the versions of QuantizeAndDequantize agree") {
  CHECK(RunOp("QuantizeAndDequantize", {"half[4] -9 0.5 1.5 9"},
              {{"num_bits", IntAttr(3)},
               {"range_given", BoolAttr(true)},
               {"input_min", FloatAttr(-4)},
               {"input_max", FloatAttr(3.0)}}) == "half[4] -4 0 2 3");
  CHECK(RunOp("QuantizeAndDequantizeV2", {"half[4] -9 0.5 1.5 9", "half[] -4", "half[] 3"},
              {{"num_bits", IntAttr(3)}, {"range_given", BoolAttr(true)}}) == "half[4] -4 0 2 3");
  CHECK(RunOp("QuantizeAndDequantizeV3", {"half[4] -9 0.5 1.5 9", "half[] -4", "half[] 3",
                                          "int32[] 3"}) == "half[4] -4 0 2 3");
}

TEST_CASE("quantizing finds a range for each channel") {
  CHECK(RunOp("QuantizeAndDequantizeV2", {"float[2,2] 3 30 0.5 14", "float[] 0", "float[] 0"},
              {{"num_bits", IntAttr(3)},
               {"axis", IntAttr(1)},
               {"round_mode", StringAttr("HALF_UP")}}) == "float[2,2] 3 30 1 10");
  CHECK(RunOp("QuantizeAndDequantizeV2", {"float[2] 0 0", "float[] 0", "float[] 0"}) ==
        "float[2] 0 0");
}

}  // namespace
}  // namespace opcompat
