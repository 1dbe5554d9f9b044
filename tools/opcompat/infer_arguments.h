#pragma once

#include <string>
#include <vector>

#include "command.h"
#include "proto/op_def.pb.h"

namespace opcompat {

// `[--infer INPUT...] [--attr NAME=VALUE]`: the output shapes of one op.
class InferArguments {
 public:
  void Declare(Arguments& arguments);

  // Throws if there are attrs but no inputs.
  bool IsAsked() const;

  // Writes the shapes to `output`, or else why the op refuses the inputs, and then fails.
  ExitCode Answer(const pb::OpDef& op, bool as_json, const std::string& output) const;

 private:
  std::vector<std::string> inputs_, attrs_;
};

}  // namespace opcompat
