#include "model/limits/kernel_limits.h"

#include <algorithm>
#include <initializer_list>
#include <unordered_map>

#include "base/text.h"
#include "graph/node_def.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

bool PutsChannelsFirst(const ShapedNode& node) {
  const pb::AttrValue* format = FindNodeAttr(node.def, "data_format");
  return format != nullptr && (format->s().starts_with("NC") || format->s() == "CHANNELS_FIRST");
}

// Returns the sizes in the order batch, spatial axes, channels. Empty unless there are 4 or 5.
Shape InChannelsLastOrder(const ShapedNode& node, const kernels::MaybeShape& given) {
  if (!given || (given->size() != 4 && given->size() != 5)) return {};
  Shape sizes = *given;
  if (PutsChannelsFirst(node)) std::rotate(sizes.begin() + 1, sizes.begin() + 2, sizes.end());
  return sizes;
}

// The V2 pooling ops take `ksize` and `strides` as their last two inputs. Empty if it is unknown.
Shape WindowList(const ShapedNode& node, std::string_view name) {
  if (const pb::AttrValue* value = FindNodeAttr(node.def, name)) {
    return InChannelsLastOrder(node, Shape(value->list().i().begin(), value->list().i().end()));
  }
  if (!node.def.op().ends_with("V2") || node.inputs.size() < 3) return {};
  const KnownTensor list = node.Input(node.inputs.size() - (name == "ksize" ? 2 : 1));
  return InChannelsLastOrder(node, kernels::SizesIn(list));
}

Support HasUnequalStrides(const ShapedNode& node) {
  const Shape strides = WindowList(node, "strides");
  return YesIf(!strides.empty() && strides[1] != strides[2]);
}

Support HasGroups(const ShapedNode& node, const kernels::MaybeShape& input,
                  const kernels::MaybeShape& filter) {
  const Shape sizes = InChannelsLastOrder(node, input);
  if (sizes.empty() || !filter || filter->size() != sizes.size()) return Support::kNo;
  const std::int64_t taken = (*filter)[filter->size() - 2];
  return YesIf(taken > 0 && sizes.back() > taken);
}

Support IsGroupedInputGradient(const ShapedNode& node) {
  return HasGroups(node, kernels::SizesIn(node.Input(0)), node.Input(1).shape);
}

Support IsGroupedFilterGradient(const ShapedNode& node) {
  return HasGroups(node, node.Input(0).shape, kernels::SizesIn(node.Input(1)));
}

Support PoolsOverBatch(const ShapedNode& node) {
  const Shape window = WindowList(node, "ksize"), strides = WindowList(node, "strides");
  return YesIf((!window.empty() && window[0] > 1) || (!strides.empty() && strides[0] > 1));
}

Support PoolsOverChannels(const ShapedNode& node) {
  const Shape window = WindowList(node, "ksize");
  return YesIf(!window.empty() && window.back() > 1);
}

Support StridesOverChannels(const ShapedNode& node) {
  const Shape strides = WindowList(node, "strides");
  return YesIf(!strides.empty() && strides.back() > 1);
}

// MaxPool can pool over the channels alone, in windows that cover each channel once.
Support PoolsUnevenlyOverChannels(const ShapedNode& node) {
  const Shape window = WindowList(node, "ksize"), strides = WindowList(node, "strides");
  if (window.empty() || window.back() <= 1) return Support::kNo;
  const Shape input = InChannelsLastOrder(node, node.Input(0).shape);
  return YesIf(window[1] > 1 || window[2] > 1 ||
               (!strides.empty() && strides.back() > 0 && strides.back() != window.back()) ||
               (!input.empty() && input.back() > 0 && input.back() % window.back() != 0));
}

Support CastsNonFloatToFloat8(const ShapedNode& node) {
  return YesIf(
      HasDtypeAmong(node, "DstT", {pb::DT_FLOAT8_E5M2, pb::DT_FLOAT8_E4M3FN}) &&
      HasDtypeAmong(node, "SrcT",
                    {pb::DT_BOOL, pb::DT_INT8, pb::DT_INT16, pb::DT_INT32, pb::DT_INT64,
                     pb::DT_UINT8, pb::DT_UINT16, pb::DT_UINT32, pb::DT_UINT64, pb::DT_QINT8,
                     pb::DT_QUINT8, pb::DT_QINT32, pb::DT_COMPLEX64, pb::DT_COMPLEX128}));
}

Support CastsDoubleToFloat8(const ShapedNode& node) {
  return YesIf(HasDtypeAmong(node, "DstT", {pb::DT_FLOAT8_E5M2, pb::DT_FLOAT8_E4M3FN}) &&
               HasDtypeAmong(node, "SrcT", {pb::DT_DOUBLE}));
}

Support CastsBetweenInt4AndNonInteger(const ShapedNode& node) {
  const auto has_pair = [&](std::string_view narrow, std::string_view other) {
    return HasDtypeAmong(node, narrow, {pb::DT_INT4, pb::DT_UINT4}) &&
           HasDtypeAmong(
               node, other,
               {pb::DT_BOOL, pb::DT_HALF, pb::DT_BFLOAT16, pb::DT_FLOAT, pb::DT_DOUBLE,
                pb::DT_COMPLEX64, pb::DT_COMPLEX128, pb::DT_FLOAT8_E5M2, pb::DT_FLOAT8_E4M3FN});
  };
  return YesIf(has_pair("SrcT", "DstT") || has_pair("DstT", "SrcT"));
}

// The filter has two axes besides the spatial ones, and the input may have several batch axes.
bool IsGrouped(const ShapedNode& node) {
  const kernels::MaybeShape input = node.Input(0).shape, filter = node.Input(1).shape;
  if (!input || !filter || filter->size() < 2 || input->size() < filter->size()) return false;
  const std::int64_t given =
      PutsChannelsFirst(node) ? (*input)[input->size() - filter->size() + 1] : input->back();
  const std::int64_t taken = (*filter)[filter->size() - 2];
  return taken > 0 && given > taken;
}

using LimitsByOp = std::unordered_map<std::string_view, std::vector<KernelLimit>>;

LimitsByOp IndexKernelLimits() {
  LimitsByOp by_op;
  for (const std::vector<KernelLimit>& limits : {FormLimits(), OldKernelLimits(), RankLimits()}) {
    for (const KernelLimit& limit : limits) {
      for (const std::string_view op : Split(limit.ops, ' ')) by_op[op].push_back(limit);
    }
  }
  return by_op;
}

}  // namespace

bool HasDtypeAmong(const ShapedNode& node, std::string_view attr,
                   std::initializer_list<pb::DataType> dtypes) {
  const pb::AttrValue* value = FindNodeAttr(node.def, attr);
  return value != nullptr && std::ranges::find(dtypes, value->type()) != dtypes.end();
}

const std::vector<KernelLimit>& LimitsOf(std::string_view op) {
  static const LimitsByOp kLimits = IndexKernelLimits();
  static const std::vector<KernelLimit> kNone;
  const auto found = kLimits.find(op);
  return found == kLimits.end() ? kNone : found->second;
}

bool HasFeature(const ShapedNode& node, const KernelCheck& check) {
  if (check.feature == KernelCheck::Feature::kGrouped) return IsGrouped(node);
  const pb::AttrValue* value = FindNodeAttr(node.def, check.attr);
  if (value == nullptr) return false;
  if (check.feature == KernelCheck::Feature::kString) return value->s() == check.value;
  if (check.feature == KernelCheck::Feature::kDtype) {
    return DtypeShortName(value->type()) == check.value;
  }
  return std::ranges::any_of(value->list().i(), [](std::int64_t rate) { return rate != 1; });
}

Support LimitedReleases::Contains(VersionNumber release) const {
  release[2] = 0;
  if (lifted && release >= *lifted) return Support::kNo;
  return first <= release && release <= last ? Support::kYes : Support::kUnknown;
}

std::vector<KernelLimit> FormLimits() {
  constexpr std::string_view kSplit = "split it into one convolution for each group";
  constexpr std::string_view kTranspose = "transpose that axis to a spatial one, and pool there";
  // 1.14 does not check the groups, and at times crashes.
  const LimitedReleases checks_groups{.first = {2, 4, 0}};
  return {
      {"DepthwiseConv2dNative DepthwiseConv2dNativeBackpropFilter "
       "DepthwiseConv2dNativeBackpropInput",
       "unequal row and column strides", "use equal strides, and slice the result",
       HasUnequalStrides},
      {"Conv2DBackpropInput Conv3DBackpropInputV2", "grouped convolution", kSplit,
       IsGroupedInputGradient, checks_groups, true},
      {"Conv2DBackpropFilter Conv3DBackpropFilterV2", "grouped convolution", kSplit,
       IsGroupedFilterGradient, checks_groups, true},
      {"AvgPool AvgPool3D AvgPoolGrad MaxPool MaxPool3D MaxPoolGrad MaxPoolGradV2 MaxPoolV2 "
       "MaxPoolWithArgmax",
       "pooling over the batch", kTranspose, PoolsOverBatch},
      {"AvgPool AvgPool3D AvgPoolGrad MaxPool3D MaxPoolGrad MaxPoolGradV2",
       "pooling over the channels", kTranspose, PoolsOverChannels},
      {"AvgPool3D MaxPool3D MaxPoolGrad MaxPoolGradV2", "a stride over the channels", kTranspose,
       StridesOverChannels},
      {"MaxPool MaxPoolV2 MaxPoolWithArgmax",
       "pooling over the channels that is also spatial or does not tile them", kTranspose,
       PoolsUnevenlyOverChannels},
      {"MaxPoolWithArgmax",
       "pooling over the channels",
       kTranspose,
       PoolsOverChannels,
       {.last = {2, 9, 0}, .lifted = VersionNumber{2, 15, 0}}},
      {"Cast",
       "a conversion from double to float8",
       "cast to float first",
       CastsDoubleToFloat8,
       {.first = {2, 12, 0}, .last = {2, 12, 0}, .lifted = VersionNumber{2, 15, 0}}},
      {"Cast",
       "a conversion to float8 from what is not a float",
       "cast to float first",
       CastsNonFloatToFloat8,
       {.first = {2, 12, 0}}},
      {"Cast",
       "a conversion between a 4-bit integer and what is not an integer",
       "cast to int8 first",
       CastsBetweenInt4AndNonInteger,
       {.first = {2, 15, 0}}},
  };
}

}  // namespace opcompat
