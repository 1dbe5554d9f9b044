#include <algorithm>

#include "base/text.h"
#include "convert/rewrites/idioms.h"
#include "kernels/core/integers.h"
#include "kernels/judge/numbers.h"
#include "kernels/kernels.h"

namespace opcompat {
namespace {

using namespace idioms;

// These only copy elements, or ask whether they are equal.
constexpr std::string_view kCopying =
    "BatchToSpaceND BroadcastTo ConcatV2 DepthToSpace Diag DiagPart DynamicPartition DynamicStitch "
    "Equal ExpandDims ExtractImagePatches Fill Gather GatherNd GatherV2 ListDiff MatrixBandPart "
    "MatrixDiag MatrixDiagPart MatrixSetDiag MirrorPad NotEqual OneHot OnesLike Pack Pad PadV2 "
    "RaggedGather RaggedTensorToTensor ReverseSequence Roll Select SelectV2 Slice "
    "SpaceToBatchND SpaceToDepth SparseToDense Split SplitV StridedSlice TensorScatterUpdate "
    "TensorStridedSliceUpdate Tile Transpose Unique UniqueV2 UniqueWithCounts Unpack Where "
    "ZerosLike";

// The low bits of their results depend only on the low bits of their inputs.
constexpr std::string_view kWrapping =
    "Add AddN AddV2 BatchMatMul BatchMatMulV2 BiasAdd BitwiseAnd BitwiseOr BitwiseXor Cumprod "
    "Cumsum Invert MatMul Mul Neg Prod ScatterNd SegmentProd SegmentSum Square SquaredDifference "
    "Sub Sum TensorScatterAdd TensorScatterSub UnsortedSegmentProd UnsortedSegmentSum";

// These need the wider dtype to hold the same values. They round nothing.
constexpr std::string_view kOrdering =
    "Abs ArgMax ArgMin ClipByValue Greater GreaterEqual Less LessEqual LowerBound Max Maximum Min "
    "Minimum Relu Relu6 SegmentMax SegmentMin Sign TensorScatterMax TensorScatterMin TopKV2 "
    "UnsortedSegmentMax UnsortedSegmentMin UpperBound";
constexpr std::string_view kDividing =
    "Div FloorDiv FloorMod Mean Mod Range TruncateDiv TruncateMod";

// Their results depend on the width of a float by more than rounding. The reversals are here since
// the graph optimizer of old releases moves the cast past them again.
constexpr std::string_view kBoundToWidth =
    "ApproximateEqual Bitcast Cast FloorDiv HistogramFixedWidth NextAfter Range "
    "Reverse ReverseV2 SegmentMaxV2 SegmentMinV2 TruncateDiv";

// The type attrs that are for indices, axes and sizes.
constexpr std::string_view kIndexAttrs =
    "Index TI Taxis Tblock_shape Tcrops Tdim Tidx Tindices Tk Tlen Tmultiples Tnumsegments "
    "Tpaddings Tperm Tsegmentids Tshape Tshift index_type out_idx output_type";

bool IsAmong(std::string_view names, std::string_view name) {
  return std::ranges::count(Split(names, ' '), name) > 0;
}

// Runs the op with `dtype` in place of that in the misfit's attr.
Values InOtherDtype(const OldNode& n, NodeBuilder& b, pb::DataType dtype) {
  const std::string attr = b.misfit().attr;
  const std::vector<const pb::ArgDef*> input_args = FlatInputArgs(n.node());
  Values inputs = n.inputs();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (input_args[i]->type_attr() == attr) inputs[i] = CastTo(b, inputs[i], dtype);
  }
  return b.AddLike(n, n.op(), std::move(inputs), {{attr, TypeAttr(dtype)}});
}

Values CastBack(const OldNode& n, NodeBuilder& b, Values outputs) {
  const std::vector<pb::DataType> dtypes = n.node().OutputDtypes();
  for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i] = CastTo(b, outputs[i], dtypes[i]);
  return outputs;
}

pb::DataType MisfitDtype(const OldNode& n, const NodeBuilder& b) {
  const Misfit& misfit = b.misfit();
  DeclineUnless(n.Has(misfit.attr) && n.Attr(misfit.attr).has_type());
  return n.Type(misfit.attr);
}

bool IsNarrowFloat(pb::DataType dtype) { return dtype == pb::DT_HALF || dtype == pb::DT_BFLOAT16; }

// Returns DT_INVALID if no signed dtype holds all the values.
pb::DataType WiderSigned(pb::DataType dtype) {
  if (dtype == pb::DT_INT32 || dtype == pb::DT_UINT32) return pb::DT_INT64;
  const bool is_narrow = IsPlainInteger(dtype) && ElementSize(dtype) < 4;
  return is_narrow ? pb::DT_INT32 : pb::DT_INVALID;
}

// Where there is nothing to compare, these ops give the end of their dtype's range.
Value LimitedToRange(const OldNode& n, NodeBuilder& b, const Value& result, pb::DataType dtype) {
  const bool is_max = n.op() == "Max" || n.op() == "UnsortedSegmentMax";
  const bool is_min = n.op() == "Min" || n.op() == "UnsortedSegmentMin";
  const std::optional<IntegerFormat> format = IntegerFormatOf(dtype);
  // A reduction of floats starts from an infinity instead.
  if ((!is_max && !is_min) || (!format && !n.op().starts_with("Unsorted"))) return result;
  const long double highest = format ? static_cast<long double>(kernels::HighestOf(*format))
                                     : judge::FloatFormat(*FloatLayoutOf(dtype)).max();
  const long double lowest =
      format ? static_cast<long double>(kernels::LowestOf(*format)) : -highest;
  return b.Add(is_max ? "Maximum" : "Minimum",
               {result, b.Scalar(result.dtype, is_max ? lowest : highest)});
}

Values ComputeInWiderDtype(const OldNode& n, NodeBuilder& b) {
  const pb::DataType dtype = MisfitDtype(n, b);
  DeclineUnless(n.op() == "Range" || !IsAmong(kIndexAttrs, b.misfit().attr));
  const bool copies = IsAmong(kCopying, n.op()), wraps = IsAmong(kWrapping, n.op());
  pb::DataType wider = WiderSigned(dtype);
  if (dtype == pb::DT_UINT64 && (copies || wraps)) wider = pb::DT_INT64;
  if (dtype == pb::DT_BOOL && (copies || n.op().starts_with("Arg"))) wider = pb::DT_INT32;
  if (IsNarrowFloat(dtype) && (copies || IsAmong(kOrdering, n.op()))) wider = pb::DT_FLOAT;
  DeclineUnless(wider != pb::DT_INVALID);
  Values outputs = InOtherDtype(n, b, wider);
  outputs[0] = LimitedToRange(n, b, outputs[0], dtype);
  return CastBack(n, b, std::move(outputs));
}

// This is for the arithmetic that we have a reference kernel for, and so know to be arithmetic.
Values ComputeInFloat(const OldNode& n, NodeBuilder& b) {
  const std::string_view family = KernelFamily(n.op());
  DeclineUnless(IsNarrowFloat(MisfitDtype(n, b)) && !IsAmong(kBoundToWidth, n.op()) &&
                !IsAmong(kOrdering, n.op()) && !n.node().op->is_stateful() && !family.empty() &&
                !IsAmong("quantize string variable", family));
  return CastBack(n, b, InOtherDtype(n, b, pb::DT_FLOAT));
}

// No tensor that int32 can index has a position, or a number of segments, that does not fit.
bool AlwaysFitsInInt32(const OldNode& n, const std::string& attr) {
  if (n.op() == "TopKV2" || n.op().starts_with("SparseSegment")) return true;
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(n.node());
  const auto fits = [](std::int64_t index) { return std::in_range<std::int32_t>(index); };
  for (std::size_t i = 0; i < args.size(); ++i) {
    if (args[i]->type_attr() != attr) continue;
    if (!n.in(i).known.value || !std::ranges::all_of(KnownInts(n.in(i), attr), fits)) return false;
  }
  return std::ranges::none_of(n.node().op->output_arg(),
                              [&](const pb::ArgDef& arg) { return arg.type_attr() == attr; });
}

Values UseOtherIndexDtype(const OldNode& n, NodeBuilder& b) {
  const pb::DataType dtype = MisfitDtype(n, b);
  const std::string& attr = b.misfit().attr;
  DeclineUnless(IsPlainInteger(dtype) && IsAmong(kIndexAttrs, attr) && n.op() != "Range" &&
                !KernelFamily(n.op()).empty());
  const bool narrows = ElementSize(dtype) == 8 && AlwaysFitsInInt32(n, attr);
  const pb::DataType other = narrows ? pb::DT_INT32 : WiderSigned(dtype);
  DeclineUnless(other != pb::DT_INVALID, "its indices may not fit in int32");
  return CastBack(n, b, InOtherDtype(n, b, other));
}

}  // namespace

Rewrites CastRewrites() {
  return {
      {"", "given indices of another dtype", Exactness::kExact, UseOtherIndexDtype, true},
      {Join({std::string(kCopying), std::string(kWrapping), std::string(kOrdering),
             std::string(kDividing)},
            " "),
       "computed in a wider dtype", Exactness::kExact, ComputeInWiderDtype, true},
      {"", "computed in float", Exactness::kWithinRounding, ComputeInFloat, true},
  };
}

}  // namespace opcompat
