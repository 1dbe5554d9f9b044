#include "kernels/dtype_traits.h"

namespace opcompat {
namespace {

struct DtypeTraits {
  DtypeKind kind = DtypeKind::kUnknown;
  int bits = 0;
  bool is_signed = false;
};

DtypeTraits TraitsOf(pb::DataType dtype) {
  using enum DtypeKind;
  // clang-format off
  switch (dtype) {
    case pb::DT_BOOL: return {kBool, 8};
    case pb::DT_INT8: return {kSigned, 8, true};
    case pb::DT_INT16: return {kSigned, 16, true};
    case pb::DT_INT32: return {kSigned, 32, true};
    case pb::DT_INT64: return {kSigned, 64, true};
    case pb::DT_UINT8: return {kUnsigned, 8};
    case pb::DT_UINT16: return {kUnsigned, 16};
    case pb::DT_UINT32: return {kUnsigned, 32};
    case pb::DT_UINT64: return {kUnsigned, 64};
    case pb::DT_HALF:
    case pb::DT_BFLOAT16: return {kFloat, 16};
    case pb::DT_FLOAT: return {kFloat, 32};
    case pb::DT_DOUBLE: return {kFloat, 64};
    case pb::DT_COMPLEX64: return {kComplex, 64};
    case pb::DT_COMPLEX128: return {kComplex, 128};
    case pb::DT_STRING: return {kString};
    case pb::DT_QINT8: return {kQuantized, 8, true};
    case pb::DT_QINT16: return {kQuantized, 16, true};
    case pb::DT_QINT32: return {kQuantized, 32, true};
    case pb::DT_QUINT8: return {kQuantized, 8};
    case pb::DT_QUINT16: return {kQuantized, 16};
    case pb::DT_FLOAT8_E5M2:
    case pb::DT_FLOAT8_E4M3FN:
    case pb::DT_FLOAT8_E4M3FNUZ:
    case pb::DT_FLOAT8_E4M3B11FNUZ:
    case pb::DT_FLOAT8_E5M2FNUZ: return {kFloat8, 8};
    case pb::DT_INT4: return {kNarrowInt, 4, true};
    case pb::DT_INT2: return {kNarrowInt, 2, true};
    case pb::DT_UINT4: return {kNarrowInt, 4};
    case pb::DT_UINT2: return {kNarrowInt, 2};
    case pb::DT_RESOURCE:
    case pb::DT_VARIANT: return {kHandle};
    default: return {};
  }
  // clang-format on
}

}  // namespace

DtypeKind KindOf(pb::DataType dtype) { return TraitsOf(dtype).kind; }

std::size_t ElementSize(pb::DataType dtype) { return (TraitsOf(dtype).bits + 7) / 8; }

bool IsStorable(pb::DataType dtype) {
  return KindOf(dtype) != DtypeKind::kHandle && KindOf(dtype) != DtypeKind::kUnknown;
}

bool IsPlainInteger(pb::DataType dtype) {
  return KindOf(dtype) == DtypeKind::kSigned || KindOf(dtype) == DtypeKind::kUnsigned;
}

std::optional<IntegerFormat> IntegerFormatOf(pb::DataType dtype) {
  const DtypeTraits traits = TraitsOf(dtype);
  const bool is_integer = IsPlainInteger(dtype) || traits.kind == DtypeKind::kQuantized ||
                          traits.kind == DtypeKind::kNarrowInt;
  if (!is_integer) return std::nullopt;
  return IntegerFormat{.bits = traits.bits, .is_signed = traits.is_signed};
}

pb::DataType RealDtype(pb::DataType dtype) {
  if (dtype == pb::DT_COMPLEX64) return pb::DT_FLOAT;
  return dtype == pb::DT_COMPLEX128 ? pb::DT_DOUBLE : dtype;
}

}  // namespace opcompat
