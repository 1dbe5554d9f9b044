#pragma once

#include <string>
#include <vector>

#include "command.h"
#include "kernels/case_file.h"
#include "verify/selection.h"

namespace opcompat {

// `[--op NAME]... [--dtype NAME]...`: the part of a registry to verify.
class VerifyFilter {
 public:
  void Declare(Arguments& arguments);

  // Throws for a name that matches nothing. The filter must outlive the result.
  Selection SelectionIn(const Registry& registry) const;

  bool SelectsAll() const { return ops_.empty() && dtypes_.empty(); }

  // By its op, and the dtype of any input.
  bool Selects(const RecordedCase& recorded) const;

 private:
  bool SelectsOp(const std::string& name) const;
  bool SelectsDtype(pb::DataType dtype) const;

  std::vector<std::string> ops_, dtypes_;
};

}  // namespace opcompat
