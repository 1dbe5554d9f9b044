#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "registry/dtype_traits.h"

// The table of all dtypes. To add a dtype, declare it and its ref in proto/values.proto and add a
// row here. The build fails if the row is missing, is incomplete, or repeats another float's
// layout.
namespace opcompat {

// How the values of a dtype are represented. Each factory function requires all of the properties
// that apply to its kind of dtype.
class DtypeFormat {
 public:
  static constexpr DtypeFormat Integer(DtypeKind kind, int bits, bool is_signed) {
    DtypeFormat format(kind, bits);
    format.is_signed = is_signed;
    return format;
  }
  static constexpr DtypeFormat Float(int exponent_bits, int fraction_bits, int bias,
                                     FloatSpecials specials) {
    const int bits = 1 + exponent_bits + fraction_bits;
    DtypeFormat format(bits == 8 ? DtypeKind::kFloat8 : DtypeKind::kFloat, bits);
    format.layout = FloatLayout{exponent_bits, fraction_bits, bias, specials};
    return format;
  }
  static constexpr DtypeFormat Complex(pb::DataType part, int bits) {
    DtypeFormat format(DtypeKind::kComplex, bits);
    format.part = part;
    return format;
  }
  static constexpr DtypeFormat Bool() { return {DtypeKind::kBool, 8}; }
  static constexpr DtypeFormat String() { return {DtypeKind::kString, 0}; }
  static constexpr DtypeFormat Handle() { return {DtypeKind::kHandle, 0}; }

  DtypeKind kind;
  // The width of one element, or 0 if it has no fixed width.
  int bits;
  // Only for integers.
  bool is_signed = false;
  // Only for real floats.
  std::optional<FloatLayout> layout{};
  // Only for complex numbers: the dtype of the real and the imaginary part.
  pb::DataType part = pb::DT_INVALID;

 private:
  constexpr DtypeFormat(DtypeKind kind, int bits) : kind(kind), bits(bits) {}
};

// The repeated field of a TensorProto that lists the elements of a dtype.
enum class TensorField {
  kFloatVal,
  kDoubleVal,
  kHalfVal,
  kFloat8Val,
  kScomplexVal,
  kDcomplexVal,
  kIntVal,
  kInt64Val,
  kUint32Val,
  kUint64Val,
  kBoolVal,
  kStringVal,
  kNone,
};

struct DtypeRow {
  constexpr DtypeRow(pb::DataType dtype, std::string_view abbreviation, DtypeFormat format,
                     TensorField field, std::string_view alias, std::string_view cpp_types)
      : dtype(dtype),
        abbreviation(abbreviation),
        format(format),
        field(field),
        alias(alias),
        cpp_types(cpp_types) {}

  pb::DataType dtype;
  // The heading of its column in a terminal.
  std::string_view abbreviation;
  DtypeFormat format;
  TensorField field;
  // A second name that REGISTER_OP accepts, or "".
  std::string_view alias;
  // The C++ types that stand for it, other than its short name, separated by commas.
  std::string_view cpp_types;
};

// Reports show dtypes in this order.
inline constexpr auto kDtypeTable = [] {
  using enum DtypeKind;
  using enum FloatSpecials;
  using enum TensorField;
  using F = DtypeFormat;
  // clang-format off
  return std::to_array<DtypeRow>({
      {pb::DT_HALF, "f16", F::Float(5, 10, 15, kIeee), kHalfVal, "float16", ""},
      {pb::DT_BFLOAT16, "bf16", F::Float(8, 7, 127, kIeee), kHalfVal, "", ""},
      {pb::DT_FLOAT, "f32", F::Float(8, 23, 127, kIeee), kFloatVal, "float32", ""},
      {pb::DT_DOUBLE, "f64", F::Float(11, 52, 1023, kIeee), kDoubleVal, "float64", ""},
      {pb::DT_COMPLEX64, "c64", F::Complex(pb::DT_FLOAT, 64), kScomplexVal, "", "complex<float>"},
      {pb::DT_COMPLEX128, "c128", F::Complex(pb::DT_DOUBLE, 128), kDcomplexVal, "", "complex<double>"},
      {pb::DT_INT8, "i8", F::Integer(kSigned, 8, true), kIntVal, "", "signed char"},
      {pb::DT_INT16, "i16", F::Integer(kSigned, 16, true), kIntVal, "", "short"},
      {pb::DT_INT32, "i32", F::Integer(kSigned, 32, true), kIntVal, "", "int"},
      {pb::DT_INT64, "i64", F::Integer(kSigned, 64, true), kInt64Val, "", "long,long long,long long int"},
      {pb::DT_UINT8, "u8", F::Integer(kUnsigned, 8, false), kIntVal, "", "unsigned char"},
      {pb::DT_UINT16, "u16", F::Integer(kUnsigned, 16, false), kIntVal, "", "unsigned short"},
      {pb::DT_UINT32, "u32", F::Integer(kUnsigned, 32, false), kUint32Val, "", "unsigned,unsigned int"},
      {pb::DT_UINT64, "u64", F::Integer(kUnsigned, 64, false), kUint64Val, "", "unsigned long,unsigned long long"},
      {pb::DT_BOOL, "bool", F::Bool(), kBoolVal, "", ""},
      {pb::DT_STRING, "str", F::String(), kStringVal, "", "tstring"},
      {pb::DT_QINT8, "qi8", F::Integer(kQuantized, 8, true), kIntVal, "", "QInt8"},
      {pb::DT_QINT16, "qi16", F::Integer(kQuantized, 16, true), kIntVal, "", "QInt16"},
      {pb::DT_QINT32, "qi32", F::Integer(kQuantized, 32, true), kIntVal, "", "QInt32"},
      {pb::DT_QUINT8, "qu8", F::Integer(kQuantized, 8, false), kIntVal, "", "QUInt8"},
      {pb::DT_QUINT16, "qu16", F::Integer(kQuantized, 16, false), kIntVal, "", "QUInt16"},
      {pb::DT_FLOAT8_E5M2, "e5m2", F::Float(5, 2, 15, kIeee), kFloat8Val, "", ""},
      {pb::DT_FLOAT8_E4M3FN, "e4m3", F::Float(4, 3, 7, kAllOnesIsNan), kFloat8Val, "", ""},
      {pb::DT_FLOAT8_E5M2FNUZ, "e5uz", F::Float(5, 2, 16, kNegativeZeroIsNan), kFloat8Val, "", ""},
      {pb::DT_FLOAT8_E4M3FNUZ, "e4uz", F::Float(4, 3, 8, kNegativeZeroIsNan), kFloat8Val, "", ""},
      {pb::DT_FLOAT8_E4M3B11FNUZ, "e4b11", F::Float(4, 3, 11, kNegativeZeroIsNan), kFloat8Val, "", ""},
      {pb::DT_INT4, "i4", F::Integer(kNarrowInt, 4, true), kIntVal, "", ""},
      {pb::DT_UINT4, "u4", F::Integer(kNarrowInt, 4, false), kIntVal, "", ""},
      {pb::DT_INT2, "i2", F::Integer(kNarrowInt, 2, true), kIntVal, "", ""},
      {pb::DT_UINT2, "u2", F::Integer(kNarrowInt, 2, false), kIntVal, "", ""},
      {pb::DT_RESOURCE, "res", F::Handle(), kNone, "", "ResourceHandle"},
      {pb::DT_VARIANT, "var", F::Handle(), kNone, "", "Variant"},
  });
  // clang-format on
}();

// The number of a ref dtype, such as DT_FLOAT_REF, is that of its plain dtype plus this.
inline constexpr int kRefDtypeOffset = pb::DT_FLOAT_REF - pb::DT_FLOAT;

// Returns null for a ref, a fork's own dtype and DT_INVALID.
const DtypeRow* FindDtypeRow(pb::DataType dtype);

}  // namespace opcompat
