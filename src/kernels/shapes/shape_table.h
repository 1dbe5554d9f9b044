#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "kernels/shapes/shape_record.h"
#include "kernels/shapes/signature.h"

namespace opcompat::kernels {

struct ParsedRule {
  Signature signature{};
  RuleFunction function = nullptr;

  // Returns one item for each output. Throws InvalidInput if the rule refuses the inputs.
  KnownTensors Apply(const RuleContext& context) const;
};

struct ShapeRow {
  ParsedRule import{};
  std::optional<ParsedRule> run{};
  // See LaxKernel.
  bool is_lax = false;
  std::optional<ParsedRule> strict_within{};
  // The oldest GraphDef versions of releases whose import is known to refuse all that `import`
  // refuses, and to infer all that it infers.
  int refuses_since = 0;
  int infers_since = 0;
  // The same for what the kernel refuses.
  int kernel_refuses_since = 0;
};

// The records below records/, by op.
const std::map<std::string_view, ShapeRow>& AllShapeRows();

// Null if the op has no record.
const ShapeRow* FindShapeRow(std::string_view op);

}  // namespace opcompat::kernels
