#include "run_op.h"
#include "support/catch.h"

namespace opcompat {
namespace {

TEST_CASE("shapes change and elements stay") {
  CHECK(RunOp("Reshape", {"int32[2,3] 1 2 3 4 5 6", "int32[2] -1 2"}) == "int32[3,2] 1 2 3 4 5 6");
  CHECK(RunOp("Reshape", {"float[0,6]", "int32[3] 0 -1 2"}) == "float[0,3,2]");
  CHECK(RunOp("Squeeze", {"string[1,2,1] a b"}, {{"squeeze_dims", IntListAttr({-1})}}) ==
        "string[1,2] a b");
  CHECK(RunOp("ExpandDims", {"int4[2] -1 7", "int32[] -1"}) == "int4[2,1] -1 7");
  CHECK(RunOp("Transpose", {"int32[2,3] 1 2 3 4 5 6", "int32[2] 1 0"}) == "int32[3,2] 1 4 2 5 3 6");
  CHECK(RunOp("Shape", {"int32[2,3] 1 2 3 4 5 6"}) == "int32[2] 2 3");
}

TEST_CASE("tensors are joined and cut") {
  CHECK(RunOp("ConcatV2", {"string[2,1] a b", "string[2,0]", "string[2,2] c d e f", "int32[] 1"}) ==
        "string[2,3] a c d b e f");
  CHECK(RunOp("Pack", {"int32[2] 1 2", "int32[2] 3 4"}, {{"axis", IntAttr(1)}}) ==
        "int32[2,2] 1 3 2 4");
  CHECK(RunOp("Unpack", {"int32[2,3] 1 2 3 4 5 6"}, {{"num", IntAttr(3)}, {"axis", IntAttr(1)}}) ==
        "int32[2] 1 4; int32[2] 2 5; int32[2] 3 6");
  CHECK(RunOp("SplitV", {"int32[2,3] 1 2 3 4 5 6", "int64[2] -1 1", "int32[] 1"},
              {{"num_split", IntAttr(2)}}) == "int32[2,2] 1 2 4 5; int32[2,1] 3 6");
  CHECK(RunOp("Split", {"int32[] 1", "int32[2,3] 1 2 3 4 5 6"}, {{"num_split", IntAttr(2)}}) ==
        "invalid: the size of the axis is 3, which is not a multiple of 2");
}

TEST_CASE("slices follow their masks") {
  CHECK(RunOp("Slice", {"int32[2,3] 1 2 3 4 5 6", "int32[2] 1 1", "int32[2] 1 -1"}) ==
        "int32[1,2] 5 6");
  // x[-1, ::-2]
  CHECK(RunOp("StridedSlice",
              {"int32[2,3] 1 2 3 4 5 6", "int32[2] -1 0", "int32[2] 0 0", "int32[2] 1 -2"},
              {{"shrink_axis_mask", IntAttr(1)},
               {"begin_mask", IntAttr(2)},
               {"end_mask", IntAttr(2)}}) == "int32[2] 6 4");
  // x[..., newaxis, 1:100]
  CHECK(RunOp("StridedSlice",
              {"int32[2,3] 1 2 3 4 5 6", "int32[3] 0 0 1", "int32[3] 0 0 100", "int32[3] 1 1 1"},
              {{"ellipsis_mask", IntAttr(1)}, {"new_axis_mask", IntAttr(2)}}) ==
        "int32[2,1,2] 2 3 5 6");
  CHECK(RunOp("StridedSlice", {"int32[2] 1 2", "int64[1] 9223372036854775807",
                               "int64[1] -9223372036854775808", "int64[1] -9223372036854775808"}) ==
        "int32[1] 2");
  CHECK(RunOp("ReverseV2", {"int32[2,3] 1 2 3 4 5 6", "int32[1] 1"}) == "int32[2,3] 3 2 1 6 5 4");
  CHECK(RunOp("ReverseSequence", {"int32[2,3] 1 2 3 4 5 6", "int64[2] 2 3"},
              {{"seq_dim", IntAttr(1)}}) == "int32[2,3] 2 1 3 6 5 4");
}

TEST_CASE("padding is zero, a constant or a mirror image") {
  CHECK(RunOp("Pad", {"string[1] a", "int32[1,2] 1 0"}) == "string[2] _ a");
  CHECK(RunOp("PadV2", {"int32[1] 1", "int32[1,2] 1 2", "int32[] 9"}) == "int32[4] 9 1 9 9");
  CHECK(RunOp("MirrorPad", {"int32[3] 1 2 3", "int32[1,2] 2 1"},
              {{"mode", StringAttr("REFLECT")}}) == "int32[6] 3 2 1 2 3 2");
  CHECK(RunOp("MirrorPad", {"int32[3] 1 2 3", "int32[1,2] 2 1"},
              {{"mode", StringAttr("SYMMETRIC")}}) == "int32[6] 2 1 1 2 3 3");
  CHECK(RunOp("Tile", {"int32[1,2] 1 2", "int32[2] 2 2"}) == "int32[2,4] 1 2 1 2 1 2 1 2");
}

TEST_CASE("blocks move between space, depth and batch") {
  CHECK(RunOp("SpaceToDepth", {"int32[1,2,4,1] 1 2 3 4 5 6 7 8"}, {{"block_size", IntAttr(2)}}) ==
        "int32[1,1,2,4] 1 2 5 6 3 4 7 8");
  CHECK(RunOp("DepthToSpace", {"int32[1,4,1,2] 1 3 2 4 5 7 6 8"},
              {{"block_size", IntAttr(2)}, {"data_format", StringAttr("NCHW")}}) ==
        "int32[1,1,2,4] 1 2 3 4 5 6 7 8");
  CHECK(RunOp("SpaceToBatchND", {"int32[1,3] 1 2 3", "int32[1] 2", "int32[1,2] 1 0"}) ==
        "int32[2,2] 0 2 1 3");
  CHECK(RunOp("BatchToSpaceND", {"int32[2,2] 0 2 1 3", "int32[1] 2", "int32[1,2] 1 0"}) ==
        "int32[1,3] 1 2 3");
}

TEST_CASE("gathers check their indices") {
  CHECK(RunOp("Gather", {"int32[2,3] 1 2 3 4 5 6", "int32[] 1"}) == "int32[3] 4 5 6");
  CHECK(RunOp("GatherV2", {"int32[2,3] 1 2 3 4 5 6", "int32[2,1] 2 0", "int32[] 1"},
              {{"batch_dims", IntAttr(1)}}) == "int32[2,1] 3 4");
  CHECK(RunOp("GatherNd", {"int32[2,3] 1 2 3 4 5 6", "int32[2,2] 1 2 2 0"}) ==
        "invalid: index 2 is not in [0, 2)");
  CHECK(RunOp("GatherNd", {"int32[2,3] 1 2 3 4 5 6", "int32[2,2] 1 2 2 0"},
              {{"bad_indices_policy", StringAttr("IGNORE")}}) == "int32[2] 6 0");
  CHECK(RunOp("Select", {"bool[2] 1 0", "int32[2,2] 1 2 3 4", "int32[2,2] 5 6 7 8"}) ==
        "int32[2,2] 1 2 7 8");
  CHECK(RunOp("SelectV2", {"bool[2] 1 0", "int32[2,2] 1 2 3 4", "int32[] 0"}) ==
        "int32[2,2] 1 0 3 0");
}

TEST_CASE("scatters add up or overwrite") {
  CHECK(RunOp("ScatterNd", {"int32[3,1] 2 0 2", "float[3] 1 2 4", "int32[1] 3"}) ==
        "float[3] 2 0 5");
  CHECK(RunOp("SparseToDense", {"int32[2,2] 0 1 1 0", "int32[2] 2 2", "string[] x",
                                "string[] o"}) == "string[2,2] o x x o");
  CHECK(RunOp("InplaceSub", {"int32[2,3] 1 2 3 4 5 6", "int32[2] -1 1",
                             "int32[2,3] 1 1 1 2 2 2"}) == "int32[2,3] 1 2 3 1 2 3");
  CHECK(RunOp("InplaceUpdate", {"string[2] a b", "int32[1] 0", "string[1] c"}) == "string[2] c b");
}

TEST_CASE("tensors are made from scalars") {
  CHECK(RunOp("Fill", {"int32[1] 2", "complex64[] 1 2"}) == "complex64[2] 1 2 1 2");
  CHECK(RunOp("OnesLike", {"float8_e4m3fn[1] 3"}) == "float8_e4m3fn[1] 1");
  CHECK(RunOp("OneHot", {"int32[2] 1 -1", "int32[] 2", "int32[] 7", "int32[] 0"},
              {{"axis", IntAttr(0)}}) == "int32[2,2] 0 0 7 0");
  CHECK(RunOp("Range", {"float[] 1", "float[] 0", "float[] -0.25"}) == "float[4] 1 0.75 0.5 0.25");
  CHECK(RunOp("Range", {"int64[] -9223372036854775808", "int64[] 9223372036854775807",
                        "int64[] 9223372036854775807"}) ==
        "int64[3] -9223372036854775808 -1 9223372036854775806");
  CHECK_CONTAINS(RunOp("Range", {"float[] 0", "float[] inf", "float[] 1"}), "invalid");
}

TEST_CASE("values pick elements") {
  CHECK(RunOp("Where", {"float[2,2] 0 nan -0 2"}) == "int64[2,2] 0 1 1 1");
  CHECK(RunOp("Unique", {"float[5] 0 nan -0 nan 1"}) == "float[4] 0 nan nan 1; int32[5] 0 1 0 2 3");
  CHECK(RunOp("TopKV2", {"int32[4] 1 5 2 5", "int32[] 3"}) == "int32[3] 5 5 2; int32[3] 1 3 2");
  CHECK(RunOp("CheckNumerics", {"half[2] 1 inf"}, {{"message", StringAttr("x")}}) ==
        "invalid: x: the tensor holds an infinity");
}

TEST_CASE("diagonals are built, read and replaced") {
  CHECK(RunOp("Diag", {"int32[2] 1 2"}) == "int32[2,2] 1 0 0 2");
  CHECK(RunOp("DiagPart", {"int32[2,2] 1 2 3 4"}) == "int32[2] 1 4");
  CHECK(RunOp("MatrixDiag", {"int32[2,1] 1 2"}) == "int32[2,1,1] 1 2");
  CHECK(RunOp("MatrixSetDiag", {"int32[2,3] 1 2 3 4 5 6", "int32[2] 8 9"}) ==
        "int32[2,3] 8 2 3 4 9 6");
  CHECK(RunOp("MatrixBandPart", {"int32[2,3] 1 2 3 4 5 6", "int64[] 0", "int64[] 1"}) ==
        "int32[2,3] 1 2 0 0 5 6");
}

TEST_CASE("a huge result is refused before it is made") {
  CHECK_CONTAINS(RunOp("Fill", {"int64[2] 100000 100000", "float[] 0"}),
                 "no kernel: shape [100000,100000] is past the limit");
  CHECK_CONTAINS(RunOp("Tile", {"float[2] 1 2", "int64[1] 9223372036854775807"}), "overflows");
  CHECK_CONTAINS(RunOp("Pad", {"float[1] 1", "int64[1,2] 9223372036854775807 1"}), "overflows");
}

}  // namespace
}  // namespace opcompat
