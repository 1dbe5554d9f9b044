#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/values.pb.h"

// A fork's own dtypes are pb::DataType values too, outside the enum; these functions know them.
namespace opcompat {

// "DT_BFLOAT16".
std::string DtypeName(pb::DataType dtype);

// "bfloat16", as a registration spells it.
std::string DtypeShortName(pb::DataType dtype);

// From "DT_BFLOAT16". Only for the dtypes of our schema.
std::optional<pb::DataType> DtypeFromName(std::string_view name);

// From "bfloat16", "float_ref" or an alias such as "float32". Only for the dtypes of our schema.
std::optional<pb::DataType> DtypeFromShortName(std::string_view name);

bool IsRefDtype(pb::DataType dtype);

// Every dtype of our schema but the refs and DT_INVALID, in the enum's order.
const std::vector<pb::DataType>& AllDtypes();

// The dtypes in a list value, in its order.
std::vector<pb::DataType> DtypesIn(const pb::AttrValue& list);

// "half, bfloat16 and float".
std::string DescribeDtypes(const std::vector<pb::DataType>& dtypes);

}  // namespace opcompat
