#include "kernels/shapes/shape_table.h"

#include <utility>

#include "base/text.h"
#include "kernels/shapes/history.h"
#include "kernels/shapes/lax_kernels.h"

namespace opcompat::kernels {
namespace {

ParsedRule ParseRule(const ShapeRule& rule) {
  return {ParseSignature(rule.signature), rule.function};
}

std::map<std::string_view, ShapeRow> MakeShapeTable() {
  std::map<std::string_view, ShapeRow> table;
  for (const auto file : {ArrayShapes, ControlShapes, ImageShapes, IndexingShapes, InputShapes,
                          LinalgShapes, MathShapes, NetworkShapes, SparseShapes, StateShapes}) {
    for (const ShapeRecord& record : file()) {
      ShapeRow row{.import = ParseRule(record.import)};
      if (record.run) row.run = ParseRule(*record.run);
      for (const std::string_view op : Split(record.ops, ' ')) {
        if (!table.emplace(op, row).second) throw Error("{} has two shape records", op);
      }
    }
  }
  for (const LaxKernel& kernel : LaxKernels()) {
    for (const std::string_view op : Split(kernel.ops, ' ')) {
      table.at(op).is_lax = true;
      if (kernel.strict_within) table.at(op).strict_within = ParseRule(*kernel.strict_within);
    }
  }
  for (const ShapeChange& change : ShapeChanges()) {
    for (const std::string_view op : Split(change.import_refuses_more, ' ')) {
      table.at(op).refuses_since = change.since;
    }
    for (const std::string_view op : Split(change.import_infers_more, ' ')) {
      table.at(op).infers_since = change.since;
    }
    for (const std::string_view op : Split(change.kernel_refuses_more, ' ')) {
      table.at(op).kernel_refuses_since = change.since;
    }
  }
  return table;
}

}  // namespace

KnownTensors ParsedRule::Apply(const RuleContext& context) const {
  KnownTensors outputs = ApplySignature(signature, context);
  Shapes shapes = function != nullptr ? function(context) : Shapes{};
  if (!signature.outputs) {
    for (MaybeShape& shape : shapes) outputs.push_back({.shape = std::move(shape)});
  }
  outputs.resize(context.output_count());
  return outputs;
}

const std::map<std::string_view, ShapeRow>& AllShapeRows() {
  static const auto kTable = MakeShapeTable();
  return kTable;
}

const ShapeRow* FindShapeRow(std::string_view op) {
  const auto row = AllShapeRows().find(op);
  return row == AllShapeRows().end() ? nullptr : &row->second;
}

}  // namespace opcompat::kernels
