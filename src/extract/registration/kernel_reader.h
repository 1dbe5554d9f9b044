#pragma once

#include <string>
#include <vector>

#include "extract/evaluate/call_chain.h"
#include "extract/evaluate/constants.h"
#include "extract/tensorflow/dtype_reader.h"
#include "proto/kernel_def.pb.h"

namespace opcompat {

// Reads one REGISTER_KERNEL_BUILDER call, one call of the REGISTER to REGISTER9 macros that
// element-wise ops use, or one registration through the C API.
class KernelReader {
 public:
  KernelReader(Constants& constants, const BuildDtypes& dtypes)
      : constants_(constants), dtypes_(constants, dtypes) {}

  // `tokens` start at the macro, or suit FollowBuilder. Throws if it cannot be read.
  std::vector<pb::KernelDef> Read(Tokens tokens);

  // The op's name if Read got that far, or "".
  const std::string& name() const { return kernel_.op(); }

 private:
  std::vector<pb::KernelDef> ReadElementwise(const Call& macro);
  void ReadCApi(Tokens statements);
  void ReadBuilder(Tokens builder);
  void ReadCall(const Call& call);
  std::string Device(Tokens expression);

  Constants& constants_;
  DtypeReader dtypes_;
  pb::KernelDef kernel_;
};

}  // namespace opcompat
