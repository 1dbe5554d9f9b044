#include "kernels/ops/search/comparing.h"

#include <map>

#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// `key_of` gives nothing for an element that equals no other.
template <typename Key, typename KeyOf>
Indices FirstOffsetsByKey(Int count, const KeyOf& key_of) {
  std::map<Key, Int> seen;
  Indices firsts(count);
  for (Int i = 0; i < count; ++i) {
    const std::optional<Key> key = key_of(i);
    firsts[i] = key ? seen.emplace(*key, i).first->second : i;
  }
  return firsts;
}

}  // namespace

Indices FirstEqualOffsets(const Tensor& tensor) {
  if (tensor.dtype == pb::DT_STRING) {
    return FirstOffsetsByKey<std::string_view>(
        tensor.size(), [&](Int i) { return std::string_view(tensor.strings[i]); });
  }
  const Array<WideComplex> values = Load<WideComplex>(tensor);
  return FirstOffsetsByKey<std::pair<Wide, Wide>>(tensor.size(), [&](Int i) {
    const WideComplex z = values[i];
    return Eigen::numext::isnan(z) ? std::nullopt : std::optional(std::pair(z.real(), z.imag()));
  });
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

bool MayCompareAsZero(Number value, pb::DataType dtype) {
  const FloatFormat* format = FloatFormatOf(dtype);
  return format != nullptr && dtype != pb::DT_HALF &&
         (format->IsSubnormal(value.real()) || format->IsSubnormal(value.imag()));
}

void RequireNoneComparesAsZero(const Array& array) {
  for (const Element& element : array.elements) {
    if (MayCompareAsZero(element.value, array.dtype)) throw UnspecifiedCall("a subnormal value");
  }
}

}  // namespace opcompat::judge

namespace opcompat::inputs {

std::vector<judge::Number> ComparableEdgeValues(pb::DataType dtype, WithNan with_nan) {
  std::vector<judge::Number> edges = EdgeValues(dtype);
  std::erase_if(edges, [&](judge::Number edge) {
    return std::isnan(edge.real()) ? with_nan == WithNan::kNo
                                   : judge::MayCompareAsZero(edge, dtype);
  });
  return edges;
}

Input ComparableEdges(CaseSet& cases, const Shape& shape, WithNan with_nan,
                      std::optional<pb::DataType> dtype) {
  if (!dtype) dtype = cases.node().Type("T", cases.dtype());
  if (dtype == pb::DT_STRING || !IsStorable(*dtype)) return Data(shape);
  return RandomPicks(cases, shape, ComparableEdgeValues(*dtype, with_nan));
}

}  // namespace opcompat::inputs
