#pragma once

#include <map>
#include <string_view>

#include "kernels/core/op_spec.h"

// The one table of ops, gathered from the files below ops/.
namespace opcompat::kernels {

struct TableRow {
  OpSpec spec;
  // The name of its folder.
  std::string_view family;
};

const std::map<std::string_view, TableRow>& AllOps();

// Null if the table lacks the op.
const OpSpec* FindOp(std::string_view name);

// Throws NoKernel if the table lacks the op.
const OpSpec& GetOp(std::string_view name);

}  // namespace opcompat::kernels
