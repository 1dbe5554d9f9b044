#pragma once

#include "command.h"
#include "kernels/case_file.h"
#include "registry/op_filter.h"
#include "verify/selection.h"

namespace opcompat {

// `[--op NAME]... [--dtype NAME]...`: the part of a registry to verify.
class VerifyFilter {
 public:
  void Declare(Arguments& arguments);

  // Throws for a name that matches nothing. The filter must outlive the result.
  Selection SelectionIn(const Registry& registry) const;

  bool SelectsAll() const { return filter_.SelectsAll(); }

  // By its op, and the dtype of any input.
  bool Selects(const RecordedCase& recorded) const;

 private:
  OpFilter filter_;
};

}  // namespace opcompat
