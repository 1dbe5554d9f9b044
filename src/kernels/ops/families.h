#pragma once

#include "kernels/core/op_spec.h"

// The rows that the files of this folder add to the table of ops.
namespace opcompat::kernels {

OpSpecs ActivationOps();
OpSpecs BinaryOps();
OpSpecs BlockOps();
OpSpecs CastOps();
OpSpecs CompareOps();
OpSpecs ComplexOps();
OpSpecs ConvolutionOps();
OpSpecs DiagonalOps();
OpSpecs FillOps();
OpSpecs GatherOps();
OpSpecs ImageOps();
OpSpecs JoinOps();
OpSpecs LogicalOps();
OpSpecs MatMulOps();
OpSpecs PadOps();
OpSpecs PoolingOps();
OpSpecs QuantizeOps();
OpSpecs ReductionOps();
OpSpecs ReshapeOps();
OpSpecs ScatterOps();
OpSpecs SearchOps();
OpSpecs SegmentOps();
OpSpecs SliceOps();
OpSpecs SpecialOps();
OpSpecs UnaryOps();

}  // namespace opcompat::kernels
