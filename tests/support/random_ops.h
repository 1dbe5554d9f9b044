#pragma once

#include <random>
#include <string>

#include "proto/op_def.pb.h"

namespace opcompat {

// Valid ops from so small a vocabulary that two of them often nearly fit each other.
class RandomOps {
 public:
  explicit RandomOps(unsigned seed) : random_(seed) {}

  pb::OpDef Make(const std::string& name);

  // `op` after one to three edits, which may undo each other.
  pb::OpDef Edit(const pb::OpDef& op);

  // From 0 up to, but not including, `bound`.
  int Below(int bound) { return static_cast<int>(random_() % bound); }

 private:
  void EditOnce(pb::OpDef& op);
  void EditArgs(google::protobuf::RepeatedPtrField<pb::ArgDef>& args, const std::string& prefix);
  void ChooseArgType(pb::ArgDef& arg);
  pb::AttrDef MakeAttr(const std::string& name);
  pb::DataType AnyDtype();

  std::mt19937 random_;
};

}  // namespace opcompat
