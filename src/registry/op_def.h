#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "proto/op_def.pb.h"

namespace opcompat {

using ArgList = google::protobuf::RepeatedPtrField<pb::ArgDef>;

// These return null if nothing has that name. For many look-ups in one op, use an AttrIndex.
const pb::AttrDef* FindAttr(const pb::OpDef& op, std::string_view name);
const pb::ArgDef* FindArg(const ArgList& args, std::string_view name);

// Finds an op's attrs by name in constant time.
class AttrIndex {
 public:
  explicit AttrIndex(const pb::OpDef& op);

  // Returns -1 if the op has no such attr.
  int IndexOf(std::string_view name) const;
  const pb::AttrDef* Find(std::string_view name) const;

 private:
  const pb::OpDef* op_;
  // Empty for an op with so few attrs that a scan is quicker.
  std::unordered_map<std::string_view, int> indexes_;
};

// Returns true for the name of an internal op or attr. Op lists leave those out.
inline bool IsInternalName(std::string_view name) { return name.starts_with('_'); }

// Returns true if the attr's type is "type" or "list(type)".
bool IsTypeAttr(const pb::AttrDef& attr);

// Returns the dtypes that a type attr allows, in order and without duplicates. Returns AllDtypes()
// if the attr is unconstrained.
std::vector<pb::DataType> AllowedDtypes(const pb::AttrDef& attr);

// `op` without summaries, descriptions and its deprecation's explanation.
pb::OpDef WithoutDocs(pb::OpDef op);

// Returns true if the ops are equal apart from the documentation that WithoutDocs removes.
bool SameSignature(const pb::OpDef& a, const pb::OpDef& b);

// Formats the arg's type in REGISTER_OP syntax, such as "Ref(N * T)".
std::string DescribeArgType(const pb::ArgDef& arg);

// "x: T".
std::string DescribeArg(const pb::ArgDef& arg);

// "T: {half, float} = float", "N: int >= 1".
std::string DescribeAttr(const pb::AttrDef& attr);

}  // namespace opcompat
