#include <algorithm>
#include <limits>

#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

constexpr std::int64_t kMostGroups = 1024;

void RequireChannelsLast(const OldNode& n) {
  DeclineUnless(!n.String("data_format").starts_with("NC"));
}

bool AreAllOnes(const Indices& sizes) {
  return std::ranges::all_of(sizes, [](std::int64_t size) { return size == 1; });
}

Value PairsOf(NodeBuilder& b, const Indices& amounts) {
  return Reshaped(b, b.Ints(amounts), {b.Int(std::ssize(amounts) / 2), b.Int(2)});
}

AttrMap WithoutPadding() {
  return {{"padding", StringAttr("VALID")}, {"explicit_paddings", IntListAttr({})}};
}

Values PadBeforehand(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(n.String("padding") == "EXPLICIT" && b.misfit().kind == Misfit::Kind::kAttr);
  Values inputs = n.inputs();
  const Value amounts = PairsOf(b, n.Ints("explicit_paddings"));
  if (n.op() == "MaxPool") {
    DeclineUnless(KindOf(inputs[0].dtype) == DtypeKind::kFloat, "it pools integers");
    const Value lowest = b.Scalar(inputs[0].dtype, -std::numeric_limits<long double>::infinity());
    inputs[0] = b.Add("PadV2", {inputs[0], amounts, lowest});
  } else {
    inputs[0] = b.Add("Pad", {inputs[0], amounts});
  }
  return b.AddLike(n, n.op(), std::move(inputs), WithoutPadding());
}

std::int64_t CountGroups(const OldNode& n) {
  RequireChannelsLast(n);
  const std::int64_t given = KnownSize(n.in(0), -1, "the input");
  const std::int64_t taken = KnownSize(n.in(1), -2, "the filter");
  DeclineUnless(taken > 0 && given > taken && given % taken == 0);
  return given / taken;
}

// Groups of one channel each are what a depthwise convolution has.
Values GroupsAsDepthwise(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(b.misfit().kind == Misfit::Kind::kFeature && n.in(1).known.shape.has_value());
  const std::int64_t groups = CountGroups(n);
  DeclineUnless(KnownSize(n.in(1), -2, "the filter") == 1 && AreAllOnes(n.Ints("dilations")));
  n.Ignore("use_cudnn_on_gpu");
  const Value each = b.Add("FloorDiv", {SizeOf(b, n.in(1), -1), b.Int(groups)});
  const Value filter = Reshaped(b, n.in(1), {SizesOf(b, n.in(1), 0, 2), b.Int(groups), each});
  return b.AddLike(n, "DepthwiseConv2dNative", {n.in(0), filter});
}

Values ConvolveEachGroup(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(b.misfit().kind == Misfit::Kind::kFeature && n.in(1).known.shape.has_value());
  const std::int64_t groups = CountGroups(n);
  if (groups > kMostGroups) throw Declined("it has more than {} groups", kMostGroups);
  const int last = KnownRank(n.in(1), "the filter") - 1;
  const AttrMap count{{"num_split", IntAttr(groups)}};
  const Values images = b.AddAll("Split", {b.Int(last), n.in(0)}, count);
  const Values filters = b.AddAll("Split", {b.Int(last), n.in(1)}, count);
  Values results;
  for (std::size_t group = 0; group < images.size(); ++group) {
    results.push_back(b.AddLike(n, n.op(), {images[group], filters[group]}).at(0));
  }
  return {Joined(b, std::move(results), last)};
}

// The padding before and after each spatial axis, for a window that spans `span`.
std::pair<Value, Value> PaddingOf(const OldNode& n, NodeBuilder& b, const Value& sizes,
                                  const Value& span, const Indices& strides) {
  const auto axes = std::ssize(strides);
  const std::string padding = n.String("padding");
  if (padding == "SAME") {
    const Value step = b.Ints(strides), one = b.Int(1);
    const Value last_start =
        b.Add("Mul", {b.Add("FloorDiv", {b.Add("Sub", {sizes, one}), step}), step});
    const Value total =
        b.Add("Maximum", {b.Add("Sub", {b.Add("Add", {last_start, span}), sizes}), b.Int(0)});
    const Value before = b.Add("FloorDiv", {total, b.Int(2)});
    return {before, b.Add("Sub", {total, before})};
  }
  Indices before(axes), after(axes);
  const Indices given = n.Ints("explicit_paddings");
  for (std::int64_t axis = 0; padding == "EXPLICIT" && axis < axes; ++axis) {
    before[axis] = given.at(2 * axis + 2);
    after[axis] = given.at(2 * axis + 3);
  }
  return {b.Ints(before), b.Ints(after)};
}

// Moves each phase of the dilation into the batch, convolves densely, and then takes the strides.
Values DilateThroughBatch(const OldNode& n, NodeBuilder& b) {
  RequireChannelsLast(n);
  const Indices all_rates = n.Ints("dilations"), all_strides = n.Ints("strides");
  DeclineUnless(!AreAllOnes(all_rates) && all_rates.size() == all_strides.size() &&
                (all_rates.size() == 4 || all_rates.size() == 5));
  const int rank = kernels::RankOf(all_rates), axes = rank - 2;
  const Indices strides(all_strides.begin() + 1, all_strides.end() - 1);
  const Value rates = b.Ints({all_rates.begin() + 1, all_rates.end() - 1}), one = b.Int(1);
  const Value sizes = SizesOf(b, n.in(0), 1, axes + 1);
  const Value gaps = b.Add("Sub", {SizesOf(b, n.in(1), 0, axes), one});
  const Value span = b.Add("Add", {b.Add("Mul", {gaps, rates}), one});
  const auto [before, after] = PaddingOf(n, b, sizes, span, strides);
  const Value padded = b.Add("Add", {sizes, b.Add("Add", {before, after})});
  const Value extra = b.Add("FloorMod", {b.Add("Neg", {padded}), rates});
  const AttrMap as_columns{{"axis", IntAttr(1)}};
  const Value pads = b.Add("Pack", {before, b.Add("Add", {after, extra})}, as_columns);
  const Value crops = b.Add("Pack", {b.Ints(Indices(axes, 0)), extra}, as_columns);

  AttrMap dense = WithoutPadding();
  if (!n.Has("explicit_paddings")) dense.erase("explicit_paddings");
  dense["dilations"] = dense["strides"] = IntListAttr(Indices(rank, 1));
  const Value phases = b.Add("SpaceToBatchND", {n.in(0), rates, pads});
  const Value convolved = b.AddLike(n, n.op(), {phases, n.in(1)}, std::move(dense)).at(0);
  const Value result = b.Add("BatchToSpaceND", {convolved, rates, crops});
  if (AreAllOnes(strides)) return {result};
  const Value ends = b.Ints(Indices(rank, 0));
  const pb::AttrValue whole = IntAttr((1 << rank) - 1);
  return {b.Add("StridedSlice", {result, ends, ends, b.Ints(all_strides)},
                {{"begin_mask", whole}, {"end_mask", whole}})};
}

// Conv takes any number of batch axes, and one to three spatial axes.
Values ConvolveInFixedRank(const OldNode& n, NodeBuilder& b) {
  const bool has_channels_first = n.String("data_format") == "CHANNELS_FIRST";
  const auto batch_axes = static_cast<int>(n.Int("batch_dims"));
  Indices strides = n.Ints("strides"), rates = n.Ints("dilations");
  Indices paddings = n.Ints("explicit_paddings");
  if (rates.empty()) rates.assign(strides.size(), 1);
  DeclineUnless(strides.size() >= 3 && strides.size() <= 5 && rates.size() == strides.size(),
                "its strides or dilations are invalid");
  // The filter's depth says how many groups there are.
  n.Ignore("groups");
  const Value batch = SizesOf(b, n.in(0), 0, batch_axes);
  Value images = n.in(0), filter = n.in(1);
  if (batch_axes > 1) {
    images = Reshaped(b, images, {Product(b, batch), SizesOf(b, images, batch_axes)});
  }
  const bool is_linear = strides.size() == 3;
  const int row_axis = has_channels_first ? 2 : 1;
  if (is_linear) {
    images = b.Add("ExpandDims", {images, b.Int(row_axis)});
    filter = b.Add("ExpandDims", {filter, b.Int(0)});
    strides.insert(strides.begin() + row_axis, 1);
    rates.insert(rates.begin() + row_axis, 1);
    if (paddings.size() == 6) paddings.insert(paddings.begin() + 2L * row_axis, 2, 0);
  }
  const bool is_planar = strides.size() == 4;
  const std::string format =
      is_planar ? (has_channels_first ? "NCHW" : "NHWC") : (has_channels_first ? "NCDHW" : "NDHWC");
  AttrMap attrs{{"strides", IntListAttr(strides)},
                {"dilations", IntListAttr(rates)},
                {"padding", StringAttr(paddings.empty() ? n.String("padding") : "VALID")},
                {"data_format", StringAttr(format)}};
  n.Ignore("padding");
  if (!paddings.empty()) images = b.Add("Pad", {images, PairsOf(b, paddings)});
  Value result = b.Add(is_planar ? "Conv2D" : "Conv3D", {images, filter}, std::move(attrs));
  if (is_linear) result = b.Add("Squeeze", {result}, {{"squeeze_dims", IntListAttr({row_axis})}});
  return {batch_axes > 1 ? Reshaped(b, result, {batch, SizesOf(b, result, 1)}) : result};
}

// Of two versions of a gradient op, one takes a whole tensor where the other takes its shape.
Rewrite TakingShape(std::string op, const std::string& other, std::size_t input) {
  const auto build = [other, input](const OldNode& n, NodeBuilder& b) {
    Values inputs = n.inputs();
    inputs.at(input) = ShapeOf(b, inputs.at(input));
    return b.AddLike(n, other, std::move(inputs));
  };
  return {std::move(op), "replaced with " + other, Exactness::kWithinRounding, build};
}

}  // namespace

Rewrites WindowRewrites() {
  constexpr Exactness kRounding = Exactness::kWithinRounding;
  return {
      {"Conv", "replaced with Conv2D or Conv3D", kRounding, ConvolveInFixedRank},
      {"Conv2D DepthwiseConv2dNative MaxPool", "padded beforehand", kRounding, PadBeforehand},
      {"Conv2D", "replaced with DepthwiseConv2dNative", kRounding, GroupsAsDepthwise},
      {"Conv2D Conv3D", "split into its groups", kRounding, ConvolveEachGroup},
      {"Conv2D Conv3D DepthwiseConv2dNative", "dilated with SpaceToBatchND", kRounding,
       DilateThroughBatch},
      TakingShape("Conv2DBackpropFilterV2", "Conv2DBackpropFilter", 1),
      TakingShape("Conv2DBackpropInputV2", "Conv2DBackpropInput", 0),
      TakingShape("Conv3DBackpropFilter", "Conv3DBackpropFilterV2", 1),
      TakingShape("Conv3DBackpropInput", "Conv3DBackpropInputV2", 0),
  };
}

}  // namespace opcompat
