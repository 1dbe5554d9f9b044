#pragma once

#include <cstddef>
#include <optional>

#include "proto/values.pb.h"

namespace opcompat {

enum class DtypeKind {
  kBool,
  kSigned,     // int8 to int64
  kUnsigned,   // uint8 to uint64
  kFloat,      // half, bfloat16, float and double
  kComplex,    // complex64 and complex128
  kString,     //
  kQuantized,  // stored as its plain integer
  kFloat8,     //
  kNarrowInt,  // 2 or 4 bits, in the low bits of a byte; we write the other bits as zeros
  kHandle,     // resource and variant
  kUnknown,    // a fork's own dtype, a ref, or DT_INVALID
};

DtypeKind KindOf(pb::DataType dtype);

// The bytes that one element takes in a Tensor; 0 for strings, handles and unknown dtypes.
std::size_t ElementSize(pb::DataType dtype);

// Whether a Tensor can hold it: all but handles and unknown dtypes.
bool IsStorable(pb::DataType dtype);

// int8 to uint64.
bool IsPlainInteger(pb::DataType dtype);

// The width and sign of a plain, quantized or narrow integer.
struct IntegerFormat {
  int bits = 0;
  bool is_signed = false;
};
std::optional<IntegerFormat> IntegerFormatOf(pb::DataType dtype);

// The dtype of the two parts of a complex dtype; any other dtype itself.
pb::DataType RealDtype(pb::DataType dtype);

}  // namespace opcompat
