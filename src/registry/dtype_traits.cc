#include "registry/dtype_traits.h"

#include "registry/dtype_table.h"

namespace opcompat {
namespace {

// The schema numbers its dtypes from 1, and its highest value is the ref of the last dtype.
constexpr int kLastDtype = pb::DataType_MAX - kRefDtypeOffset;

constexpr auto kRowsByNumber = [] {
  std::array<const DtypeRow*, kLastDtype + 1> rows{};
  for (const DtypeRow& row : kDtypeTable) rows.at(row.dtype) = &row;
  return rows;
}();

constexpr bool AreDtypeRowsDistinct() {
  for (std::size_t later = 0; later < kDtypeTable.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const DtypeRow &a = kDtypeTable[earlier], &b = kDtypeTable[later];
      if (a.dtype == b.dtype || a.abbreviation == b.abbreviation) return false;
      if (a.format.layout && a.format.layout == b.format.layout) return false;
    }
  }
  return true;
}

static_assert(kDtypeTable.size() == kLastDtype, "each dtype of values.proto needs a row");
static_assert(AreDtypeRowsDistinct(), "two rows share a dtype, an abbreviation or a float layout");

}  // namespace

const DtypeRow* FindDtypeRow(pb::DataType dtype) {
  return dtype >= 0 && dtype <= kLastDtype ? kRowsByNumber[dtype] : nullptr;
}

DtypeKind KindOf(pb::DataType dtype) {
  const DtypeRow* row = FindDtypeRow(dtype);
  return row != nullptr ? row->format.kind : DtypeKind::kUnknown;
}

std::vector<pb::DataType> DtypesOfKind(DtypeKind kind) {
  std::vector<pb::DataType> dtypes;
  for (const DtypeRow& row : kDtypeTable) {
    if (row.format.kind == kind) dtypes.push_back(row.dtype);
  }
  return dtypes;
}

std::size_t ElementSize(pb::DataType dtype) {
  const DtypeRow* row = FindDtypeRow(dtype);
  return row != nullptr ? (row->format.bits + 7) / 8 : 0;
}

bool IsStorable(pb::DataType dtype) {
  return KindOf(dtype) != DtypeKind::kHandle && KindOf(dtype) != DtypeKind::kUnknown;
}

bool IsPlainInteger(pb::DataType dtype) {
  return KindOf(dtype) == DtypeKind::kSigned || KindOf(dtype) == DtypeKind::kUnsigned;
}

std::optional<IntegerFormat> IntegerFormatOf(pb::DataType dtype) {
  const DtypeKind kind = KindOf(dtype);
  if (!IsPlainInteger(dtype) && kind != DtypeKind::kQuantized && kind != DtypeKind::kNarrowInt) {
    return std::nullopt;
  }
  const DtypeFormat& format = FindDtypeRow(dtype)->format;
  return IntegerFormat{.bits = format.bits, .is_signed = format.is_signed};
}

std::optional<FloatLayout> FloatLayoutOf(pb::DataType dtype) {
  const DtypeRow* row = FindDtypeRow(RealDtype(dtype));
  return row != nullptr ? row->format.layout : std::nullopt;
}

pb::DataType RealDtype(pb::DataType dtype) {
  return KindOf(dtype) == DtypeKind::kComplex ? FindDtypeRow(dtype)->format.part : dtype;
}

}  // namespace opcompat
