#include "registry/dtype.h"

#include <map>

#include "base/text.h"
#include "pbtxt/stand_ins.h"
#include "registry/dtype_table.h"

namespace opcompat {
namespace {

using DtypesByName = std::map<std::string, pb::DataType, std::less<>>;

DtypesByName IndexShortNames() {
  DtypesByName plain;
  for (const DtypeRow& row : kDtypeTable) {
    plain.emplace(DtypeShortName(row.dtype), row.dtype);
    if (!row.alias.empty()) plain.emplace(row.alias, row.dtype);
  }
  DtypesByName all = plain;
  for (const auto& [name, dtype] : plain) {
    all.emplace(name + "_ref", static_cast<pb::DataType>(dtype + kRefDtypeOffset));
  }
  return all;
}

}  // namespace

std::string DtypeName(pb::DataType dtype) {
  if (pb::DataType_IsValid(dtype)) return pb::DataType_Name(dtype);
  return NameOfStandIn(dtype).value_or("DT_" + std::to_string(dtype));
}

std::string DtypeShortName(pb::DataType dtype) {
  const bool has_name = pb::DataType_IsValid(dtype) || NameOfStandIn(dtype);
  return has_name ? Lowercase(DtypeName(dtype).substr(3)) : "dtype " + std::to_string(dtype);
}

std::optional<pb::DataType> DtypeFromName(std::string_view name) {
  pb::DataType dtype = pb::DT_INVALID;
  if (!pb::DataType_Parse(std::string(name), &dtype)) return std::nullopt;
  return dtype;
}

std::optional<pb::DataType> DtypeFromShortName(std::string_view name) {
  static const DtypesByName kDtypes = IndexShortNames();
  const auto found = kDtypes.find(name);
  if (found == kDtypes.end()) return std::nullopt;
  return found->second;
}

bool IsRefDtype(pb::DataType dtype) {
  const std::optional<std::string> name = NameOfStandIn(dtype);
  return name ? name->ends_with("_REF") : dtype > kRefDtypeOffset;
}

const std::vector<pb::DataType>& AllDtypes() {
  static const std::vector<pb::DataType> kDtypes = [] {
    std::vector<pb::DataType> dtypes;
    for (int number = pb::DT_FLOAT; pb::DataType_IsValid(number); ++number) {
      dtypes.push_back(static_cast<pb::DataType>(number));
    }
    return dtypes;
  }();
  return kDtypes;
}

std::vector<pb::DataType> DtypesIn(const pb::AttrValue& list) {
  std::vector<pb::DataType> dtypes;
  dtypes.reserve(list.list().type_size());
  for (const int number : list.list().type()) dtypes.push_back(static_cast<pb::DataType>(number));
  return dtypes;
}

std::string DescribeDtypes(const std::vector<pb::DataType>& dtypes) {
  std::vector<std::string> names;
  names.reserve(dtypes.size());
  for (const pb::DataType dtype : dtypes) names.push_back(DtypeShortName(dtype));
  return JoinWithAnd(names);
}

}  // namespace opcompat
