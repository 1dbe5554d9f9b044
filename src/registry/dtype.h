#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/values.pb.h"

// A dtype that exists only in a TensorFlow fork is represented by a pb::DataType value outside the
// enum (see pbtxt/stand_ins.h). These functions accept such values.
namespace opcompat {

// Returns the enum name, such as "DT_BFLOAT16".
std::string DtypeName(pb::DataType dtype);

// Returns the name that REGISTER_OP uses, such as "bfloat16".
std::string DtypeShortName(pb::DataType dtype);

// Parses an enum name such as "DT_BFLOAT16". Returns nullopt for a dtype that is not in our schema.
std::optional<pb::DataType> DtypeFromName(std::string_view name);

// Parses a name such as "bfloat16" or "float_ref", or an alias such as "float32". Returns nullopt
// for a dtype that is not in our schema.
std::optional<pb::DataType> DtypeFromShortName(std::string_view name);

bool IsRefDtype(pb::DataType dtype);

// Returns every dtype in our schema except the refs and DT_INVALID, in enum order.
const std::vector<pb::DataType>& AllDtypes();

// The dtypes in a list value, in its order.
std::vector<pb::DataType> DtypesIn(const pb::AttrValue& list);

// "half, bfloat16 and float".
std::string DescribeDtypes(const std::vector<pb::DataType>& dtypes);

}  // namespace opcompat
