#include "kernels/shapes/known_tensor.h"

#include <algorithm>
#include <utility>

#include "kernels/core/integers.h"

namespace opcompat {
namespace {

constexpr std::int64_t kMaxTrackedIntegers = 128;
constexpr std::int64_t kMaxTrackedFloats = 4;

kernels::MaybeShape GeneralizeShapes(const kernels::MaybeShape& a, const kernels::MaybeShape& b) {
  if (!a || !b || a->size() != b->size()) return std::nullopt;
  Shape common = *a;
  for (std::size_t i = 0; i < common.size(); ++i) {
    if (common[i] != (*b)[i]) common[i] = kUnknownSize;
  }
  return common;
}

}  // namespace

bool IsSmallConstant(pb::DataType dtype, const Shape& shape) {
  const bool is_float = dtype == pb::DT_FLOAT || dtype == pb::DT_DOUBLE;
  if (!is_float && dtype != pb::DT_BOOL && !IsPlainInteger(dtype)) return false;
  const std::int64_t limit = is_float ? kMaxTrackedFloats : kMaxTrackedIntegers;
  std::int64_t count = 1;
  for (const std::int64_t size : shape) {
    if (size < 0 || size > limit) return false;
    count *= std::max<std::int64_t>(size, 1);
    if (count > limit) return false;
  }
  return true;
}

KnownTensor KnownConstant(Tensor value) {
  KnownTensor known{.shape = value.shape};
  known.value = std::make_shared<const Tensor>(std::move(value));
  return known;
}

bool KnowTheSame(const KnownTensor& a, const KnownTensor& b) {
  return a.shape == b.shape && a.contents == b.contents && a.sizes == b.sizes &&
         a.since == b.since && (a.value && b.value ? *a.value == *b.value : a.value == b.value);
}

KnownTensor Generalize(const KnownTensor& a, const KnownTensor& b) {
  return {.shape = GeneralizeShapes(a.shape, b.shape),
          .contents = GeneralizeShapes(a.contents, b.contents),
          .value = a.value && b.value && *a.value == *b.value ? a.value : nullptr,
          .sizes = GeneralizeShapes(a.sizes, b.sizes),
          .since = std::max(a.since, b.since)};
}

kernels::MaybeShape ShapeFromProto(const pb::TensorShapeProto& proto) {
  if (proto.unknown_rank()) {
    if (proto.dim_size() > 0) throw InvalidInput("a shape of unknown rank cannot list sizes");
    return std::nullopt;
  }
  Shape shape = *kernels::UnknownDims(proto.dim_size());
  for (int i = 0; i < proto.dim_size(); ++i) {
    shape[i] = kernels::AtLeast(proto.dim(i).size(), kUnknownSize, "a size");
  }
  return shape;
}

namespace kernels {

bool IsFullyKnown(const MaybeShape& shape) { return shape && std::ranges::all_of(*shape, IsKnown); }

bool AreCompatible(const MaybeShape& a, const MaybeShape& b) {
  return !a || !b || std::ranges::equal(*a, *b, [](std::int64_t x, std::int64_t y) {
    return x == y || !IsKnown(x) || !IsKnown(y);
  });
}

MaybeShape SizesIn(const KnownTensor& vector) {
  if (vector.sizes) return vector.sizes;
  if (!vector.shape || RankOf(*vector.shape) != 1) return std::nullopt;
  if (vector.value && IsPlainInteger(vector.value->dtype)) {
    Shape sizes = IndicesIn(*vector.value);
    for (std::int64_t& size : sizes) size = std::max(size, kUnknownSize);
    return sizes;
  }
  const std::int64_t length = vector.shape->front();
  return length > static_cast<std::int64_t>(kMaxTensorRank) ? std::nullopt : UnknownDims(length);
}

}  // namespace kernels
}  // namespace opcompat
