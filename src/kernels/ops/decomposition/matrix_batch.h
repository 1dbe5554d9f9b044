#pragma once

#include <functional>
#include <vector>

#include "kernels/core/arrays.h"
#include "kernels/core/context.h"

// Kernels that treat each matrix of a batch by itself.
namespace opcompat::kernels {

// Eigen's decompositions are slow to compile, so this one type serves every dtype. Real input gives
// real factors.
using WideMatrix = Eigen::Matrix<WideComplex, Eigen::Dynamic, Eigen::Dynamic>;
using WideMatrices = std::vector<WideMatrix>;

// Calls `function` with one matrix of each input, for each place in the batch. Batches broadcast,
// and a scalar is a 1 x 1 matrix. Outputs for which it gives no matrix are zero.
Tensors MapMatrices(const KernelContext& context,
                    const std::function<WideMatrices(const WideMatrices&)>& function);

// The shape of an input that is a batch of matrices.
struct MatrixSizes {
  MaybeShape batch{};
  Int rows = kUnknownSize, columns = kUnknownSize;

  // Unknown if either is.
  Int Smaller() const;
  // The batch axes followed by `shape`.
  MaybeShape BatchOf(const Shape& shape) const { return batch ? Chain(*batch, shape) : batch; }
};

MatrixSizes MatrixSizesOf(const ShapeContext& context, int input);
MatrixSizes SquareSizesOf(const ShapeContext& context, int input);

// For an op that maps square matrices to others of the same size.
Shapes ShapeOfSquareMatrices(const ShapeContext& context);

}  // namespace opcompat::kernels
