#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "proto/values.pb.h"

// How the values of each dtype are represented. The facts come from dtype_table.h.
namespace opcompat {

enum class DtypeKind {
  kBool,
  kSigned,     // int8 to int64
  kUnsigned,   // uint8 to uint64
  kFloat,      // half, bfloat16, float and double
  kComplex,    // complex64 and complex128
  kString,     // any number of bytes
  kQuantized,  // qint8 and the like, stored as the plain integer of the same width
  kFloat8,     // the 8-bit floating-point formats
  kNarrowInt,  // 2 or 4 bits, in the low bits of a byte; we write the other bits as zeros
  kHandle,     // resource and variant
  kUnknown,    // a fork's own dtype, a ref, or DT_INVALID
};

DtypeKind KindOf(pb::DataType dtype);

// Returns the dtypes of one kind, in the order of the table.
std::vector<pb::DataType> DtypesOfKind(DtypeKind kind);

// Returns the bytes that one element takes. That is 0 for strings, handles and unknown dtypes.
std::size_t ElementSize(pb::DataType dtype);

// Returns true if a Tensor can hold the dtype. It cannot hold handles and unknown dtypes.
bool IsStorable(pb::DataType dtype);

// Returns true for int8 to int64 and uint8 to uint64.
bool IsPlainInteger(pb::DataType dtype);

// The width and sign of a plain, quantized or narrow integer.
struct IntegerFormat {
  int bits = 0;
  bool is_signed = false;
};
std::optional<IntegerFormat> IntegerFormatOf(pb::DataType dtype);

// How a floating-point format encodes NaN and infinity.
enum class FloatSpecials {
  kIeee,               // An exponent of all ones means infinity or NaN.
  kAllOnesIsNan,       // A magnitude of all ones is NaN. There is no infinity.
  kNegativeZeroIsNan,  // The bits of -0 are the only NaN. There is no infinity.
};

// A binary floating-point format: a sign bit, then the exponent, then the fraction.
struct FloatLayout {
  int exponent_bits;
  int fraction_bits;
  int bias;
  FloatSpecials specials;

  bool operator==(const FloatLayout&) const = default;
};

// Returns the layout of a floating-point dtype, or of each part of a complex one.
std::optional<FloatLayout> FloatLayoutOf(pb::DataType dtype);

// Returns the dtype of the two parts of a complex dtype. Any other dtype is returned unchanged.
pb::DataType RealDtype(pb::DataType dtype);

}  // namespace opcompat
