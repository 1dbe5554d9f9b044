#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "kernels/tensor.h"

// Tensors and attr values as a case file spells them. The readers throw Error.
namespace opcompat::kernels {

Tensor TensorFromJson(const nlohmann::json& object);
nlohmann::ordered_json TensorToJson(const Tensor& tensor);

// A dtype is read as a string, and a float that is whole as an int.
pb::AttrValue AttrFromJson(const nlohmann::json& value);
// Converts a value from AttrFromJson to the attr's declared type. A value that does not suit the
// type stays as it is.
pb::AttrValue AsAttrType(pb::AttrValue value, std::string_view type);
nlohmann::ordered_json AttrToJson(const pb::AttrValue& value);

// The member `key` of an object, which must be a "string", an "array" or an "object".
const nlohmann::json& Member(const nlohmann::json& object, const char* key, std::string_view type);

}  // namespace opcompat::kernels
