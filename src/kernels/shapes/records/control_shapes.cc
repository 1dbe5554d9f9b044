// Branches and loops. The walk through a graph looks into the functions that these ops name.

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {
namespace {

Shapes MergedBranches(const RuleContext& context) {
  KnownTensor either = context.input(0);
  for (int input = 1; input < context.input_count(); ++input) {
    either = Generalize(either, context.input(input));
  }
  return {either.shape, Shape{}};
}

// Empty if the node leaves the attr empty.
Shapes DeclaredOutputs(const RuleContext& context) {
  Shapes shapes = context.ShapeListAttr("output_shapes");
  if (!shapes.empty() && std::ssize(shapes) != context.output_count()) {
    throw InvalidInput(
        "attr 'output_shapes' must have one shape for each of the {} outputs, not {}",
        context.output_count(), shapes.size());
  }
  return shapes;
}

Shapes LoopAtImport(const RuleContext& context) {
  Shapes shapes = DeclaredOutputs(context);
  if (!shapes.empty()) return shapes;
  for (int input = 0; input < context.input_count(); ++input)
    shapes.push_back(context.shape(input));
  return shapes;
}

Shapes ModuleAtImport(const RuleContext& context) { return context.ShapeListAttr("Sout"); }

Shapes EnterAtImport(const RuleContext& context) {
  return {context.node().Bool("is_constant") ? context.shape(0) : std::nullopt};
}

}  // namespace

ShapeRecords ControlShapes() {
  return {
      InBothStages("RefSwitch Switch", {"? [] -> #0 #0"}),
      {"Merge RefMerge", {"", MergedBranches}},
      {"Enter", {"", EnterAtImport}, {{"-> #0"}}},
      {"Exit IdentityN NextIteration RefEnter RefExit RefNextIteration", {"-> #0"}},
      {"LoopCond", {"[] -> []"}},
      // No kernel checks the declared shapes.
      {"Case If StatelessCase StatelessIf", {"", DeclaredOutputs}, ShapeRule{}},
      {"StatelessWhile While", {"", LoopAtImport}, ShapeRule{}},
      {"XlaCallModule", {"", ModuleAtImport}, ShapeRule{}},
      {"IteratorGetNext IteratorGetNextSync OptionalGetValue", {"[]", DeclaredOutputs}},
      {"OptionalFromValue OptionalHasValue OptionalNone", {"-> []"}},
  };
}

}  // namespace opcompat::kernels
