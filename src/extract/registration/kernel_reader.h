#pragma once

#include <string>
#include <vector>

#include "extract/evaluate/call_chain.h"
#include "extract/evaluate/constants.h"
#include "proto/kernel_def.pb.h"

namespace opcompat {

// Reads one REGISTER_KERNEL_BUILDER call, or one call of the REGISTER to REGISTER9 macros that
// element-wise ops use.
class KernelReader {
 public:
  explicit KernelReader(Constants& constants) : constants_(constants) {}

  // `tokens` start at the macro. Throws if it cannot be read.
  std::vector<pb::KernelDef> Read(Tokens tokens);

  // The op's name if Read got that far, or "".
  const std::string& name() const { return kernel_.op(); }

 private:
  std::vector<pb::KernelDef> ReadElementwise(const Call& macro);
  void ReadBuilder(Tokens builder);
  void ReadCall(const Call& call);
  std::string Device(Tokens expression);
  pb::DataType DtypeOfType(Tokens type);

  Constants& constants_;
  pb::KernelDef kernel_;
};

}  // namespace opcompat
