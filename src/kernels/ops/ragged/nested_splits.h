#pragma once

#include <cstdint>
#include <vector>

#include "kernels/core/context.h"
#include "kernels/judge/definitions.h"

// A ragged tensor is a dense tensor of values and a vector of splits for each ragged axis,
// outermost first. Row i of an axis holds the items from splits[i] up to splits[i + 1], which are
// rows of the next axis or, in the last one, values.
namespace opcompat::kernels {

// For an op whose first `count` inputs are splits and whose next one is the values. Checks their
// ranks, and returns the shape of the values.
MaybeShape ShapeOfRaggedValues(const ShapeContext& context, int count);

// Throws InvalidInput unless each vector rises from 0 to the number of items that it divides.
void CheckNestedSplits(const std::vector<Indices>& nested_splits, std::int64_t value_count);

// The checked splits of such an op.
std::vector<Indices> ReadNestedSplits(const KernelContext& context, int count);

}  // namespace opcompat::kernels

namespace opcompat::judge {

struct RaggedArray {
  std::vector<Index> nested_splits;
  Array values;

  // Throws InvalidInput if the parts do not fit.
  RaggedArray(std::vector<Index> splits, Array flat_values);
  // From the first `count` inputs and the next one.
  RaggedArray(const Call& call, std::size_t count);

  // The smallest dense shape that holds every row.
  Shape BoundingShape() const;
  // The element at an index of the dense form, or null if the rows end before it.
  const Element* Find(const Index& index) const;
};

}  // namespace opcompat::judge
