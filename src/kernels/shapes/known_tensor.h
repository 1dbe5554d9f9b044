#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/core/dims.h"
#include "proto/values.pb.h"

namespace opcompat {

// What is known about a tensor of a graph before the graph runs.
struct KnownTensor {
  kernels::MaybeShape shape{};
  // For a handle: the shape of the variable's value, or of the list's elements.
  kernels::MaybeShape contents{};
  // Null unless it is a small constant.
  std::shared_ptr<const Tensor> value{};
  // For a vector of integers that was put together from sizes: its elements, with kUnknownSize for
  // each that is unknown or negative.
  kernels::MaybeShape sizes{};
  // It comes straight from a Shape op. The import reads a single size only from such a tensor.
  bool is_shape = false;
  // The import knows all this in releases whose GraphDef version is at least `since`.
  int since = 0;
};

using KnownTensors = std::vector<KnownTensor>;

// Whether the value of such a constant is tracked. Axes, sizes, paddings and scales are.
bool IsSmallConstant(pb::DataType dtype, const Shape& shape);

// A tensor of which everything is known.
KnownTensor KnownConstant(Tensor value);

bool KnowTheSame(const KnownTensor& a, const KnownTensor& b);

// Returns what is true of both tensors, which is what is known of a tensor that may be either.
KnownTensor Generalize(const KnownTensor& a, const KnownTensor& b);

// Throws InvalidInput if no tensor can have the shape.
kernels::MaybeShape ShapeFromProto(const pb::TensorShapeProto& proto);

namespace kernels {

bool IsFullyKnown(const MaybeShape& shape);

// Whether one tensor can have both shapes.
bool AreCompatible(const MaybeShape& a, const MaybeShape& b);

// The elements of a vector of integers, with kUnknownSize for each that is unknown or negative.
// Absent if not even its length is known.
MaybeShape SizesIn(const KnownTensor& vector);

}  // namespace kernels
}  // namespace opcompat
