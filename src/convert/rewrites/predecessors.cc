#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

// BatchMatMulV3 converts both factors to the dtype of its result.
Values ProductInOneDtype(const OldNode& n, NodeBuilder& b) {
  const pb::DataType dtype = n.Type("Tout");
  return b.AddLike(n, "BatchMatMulV2", {CastTo(b, n.in(0), dtype), CastTo(b, n.in(1), dtype)});
}

Values TransformWithZeroFill(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(n.String("fill_mode") != "CONSTANT" || IsConstant(n.in(3), 0),
                "fill_value is not the constant 0");
  return b.AddLike(n, "ImageProjectiveTransformV2", {n.in(0), n.in(1), n.in(2)});
}

Values ResizeBeforeSetting(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(n.Bool("resize_if_index_out_of_bounds"));
  const Value needed = b.Add("Add", {n.in(1), b.Int(1)});
  const Value length = b.Add("Maximum", {b.Add("TensorListLength", {n.in(0)}), needed});
  const Value list = b.Add("TensorListResize", {n.in(0), length});
  return b.AddLike(n, n.op(), {list, n.in(1), n.in(2)},
                   {{"resize_if_index_out_of_bounds", BoolAttr(false)}});
}

// On the CPU, an index that is out of range is an error by default.
Values WithDefaultIndexPolicy(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(b.misfit().attr == "bad_indices_policy");
  DeclineUnless(n.String("bad_indices_policy") != "IGNORE", "it ignores indices out of range");
  return b.AddLike(n, n.op(), n.inputs(), {{"bad_indices_policy", StringAttr("")}});
}

}  // namespace

Rewrites PredecessorRewrites() {
  return {
      Renaming("AddV2", "Add"),
      // A converter's list may have only the newer op.
      Renaming("Add", "AddV2"),
      Renaming("BatchMatMul", "BatchMatMulV2"),
      Renaming("CheckNumericsV2", "CheckNumerics"),
      Renaming("QuantizeAndDequantizeV4", "QuantizeAndDequantizeV2"),
      Renaming("SegmentMaxV2", "UnsortedSegmentMax"),
      Renaming("SegmentMinV2", "UnsortedSegmentMin"),
      Renaming("SegmentProdV2", "UnsortedSegmentProd", Exactness::kWithinRounding),
      Renaming("SegmentSumV2", "UnsortedSegmentSum", Exactness::kWithinRounding),
      Renaming("StatelessCase", "Case"),
      Renaming("StatelessIf", "If"),
      Renaming("StatelessWhile", "While"),
      {"BatchMatMulV3", "replaced with BatchMatMulV2", Exactness::kExact, ProductInOneDtype},
      {"ImageProjectiveTransformV3", "replaced with ImageProjectiveTransformV2", Exactness::kExact,
       TransformWithZeroFill},
      {"TensorListSetItem", "preceded by TensorListResize", Exactness::kExact, ResizeBeforeSetting},
      {"GatherNd ScatterNd TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub "
       "TensorScatterUpdate",
       "given the default policy for bad indices", Exactness::kExact, WithDefaultIndexPolicy},
  };
}

}  // namespace opcompat
