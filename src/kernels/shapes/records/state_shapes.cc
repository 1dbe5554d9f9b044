// Variables, optimizers, tensor lists, tensor arrays and lookup tables.

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {
namespace {

// The oldest variables cannot tell a scalar shape from an unknown one.
Shapes LegacyVariableShape(const RuleContext& context) {
  const MaybeShape shape = context.ShapeAttr("shape");
  return {shape == Shape{} ? std::nullopt : shape};
}

Shapes AssignedShape(const RuleContext& context) {
  if (!context.node().Bool("validate_shape")) return {context.shape(1)};
  return {
      MergeShapes(context.shape(0), context.shape(1), "the shapes of the variable and the value")};
}

Shapes LengthOfVariableShape(const RuleContext& context) {
  const MaybeShape& contents = context.input(0).contents;
  return {Shape{contents ? RankOf(*contents) : kUnknownSize}};
}

// The updates are a scalar, or a row of the variable for each index.
Shapes ScatterRowsAtImport(const RuleContext& context) {
  const MaybeShape& variable = context.shape(0);
  if (!variable || variable->empty() || !context.shape(1) || context.shape(2) == Shape{}) return {};
  MergeShapes(Chain(*context.shape(1), Tail(*variable, 1)), context.shape(2),
              "the shapes of the indexed rows and of the updates");
  return {};
}

Shapes CheckListElements(const RuleContext& context) {
  if (!context.shape(0) || !context.shape(1) || context.shape(1)->empty()) return {};
  MergeShapes(Tail(*context.WithRankAtLeast(0, 1), 1), context.SizesAt(1),
              "the shapes of the tensor's rows and of the list's elements");
  return {};
}

ShapeRecords VariableShapes() {
  return {
      {"VarHandleOp", {"-> <@shape>"}},
      {"ReadVariableOp", {"<v> -> v"}},
      {"VariableShape", {"", LengthOfVariableShape}},
      {"IsVariableInitialized VarIsInitializedOp", {"-> []"}},
      {"AssignAddVariableOp AssignSubVariableOp AssignVariableOp", {"<v> v"}},
      {"ResourceScatterAdd ResourceScatterDiv ResourceScatterMax ResourceScatterMin "
       "ResourceScatterMul ResourceScatterSub ResourceScatterUpdate",
       {"", ScatterRowsAtImport}},
      {"Variable", {"", LegacyVariableShape}},
      {"TemporaryVariable VariableV2", {"-> @shape"}},
      {"DestroyTemporaryVariable", {"-> #0"}},
      {"Assign", {"", AssignedShape}},
      {"AssignAdd AssignSub", {"v v -> v"}},
      {"ScatterAdd ScatterDiv ScatterMax ScatterMin ScatterMul ScatterSub ScatterUpdate",
       {"-> #0", ScatterRowsAtImport}},
      {"CountUpTo", {"[] -> []"}},
  };
}

// The import compares the variables with each other, but with few exceptions not with the gradient.
ShapeRecords OptimizerShapes() {
  return {
      {"ResourceApplyAdaMax", {"<v> <v> <v> [] [] [] [] [] ?"}},
      {"ResourceApplyAdadelta", {"<v> <v> <v> [] [] [] ?"}},
      {"ResourceApplyAdagrad", {"<v> <v> [] ?"}},
      {"ResourceApplyAdagradDA ResourceApplyFtrl ResourceApplyFtrlV2",
       {"<v> <v> <v> ? [] [] [] []"}},
      {"ResourceApplyAdagradV2", {"<v> <v> [] [] ?"}},
      {"ResourceApplyAdam", {"<v> <v> <v> [] [] [] [] [] [] ?"}},
      {"ResourceApplyAdamWithAmsgrad", {"<v> <v> <v> <v> [] [] [] [] [] [] ?"}},
      {"ResourceApplyAddSign ResourceApplyPowerSign", {"<v> <v> [] [] [] [] ?"}},
      {"ResourceApplyCenteredRMSProp", {"<v> <v> <v> <v> [] [] [] [] ?"}},
      {"ResourceApplyGradientDescent", {"<v> [] v"}},
      {"ResourceApplyKerasMomentum ResourceApplyMomentum", {"<v> <v> [] ? []"}},
      {"ResourceApplyProximalAdagrad", {"<v> <v> [] [] [] v"}},
      {"ResourceApplyProximalGradientDescent", {"<v> [] [] [] ?"}},
      {"ResourceApplyRMSProp", {"<v> <v> <v> [] [] [] [] ?"}},
      {"ResourceSparseApplyAdadelta", {"<v> <v> <v> [] [] [] ? [?]"}},
      {"ResourceSparseApplyAdagrad", {"<v> <v> [] ? [?]"}},
      {"ResourceSparseApplyAdagradDA ResourceSparseApplyFtrl ResourceSparseApplyFtrlV2",
       {"<v> <v> <v> ? [?] [] [] [] []"}},
      {"ResourceSparseApplyAdagradV2", {"<v> <v> [] [] ? [?]"}},
      {"ResourceSparseApplyCenteredRMSProp", {"<v> <v> <v> <v> [] [] [] [] ? [?]"}},
      {"ResourceSparseApplyKerasMomentum ResourceSparseApplyMomentum", {"<v> <v> [] ? [?] []"}},
      {"ResourceSparseApplyProximalAdagrad", {"<v> <v> [] [] [] ? [?]"}},
      {"ResourceSparseApplyProximalGradientDescent", {"<v> [] [] [] ? [?]"}},
      {"ResourceSparseApplyRMSProp", {"<v> <v> <v> [] [] [] [] ? [?]"}},
  };
}

// Where an op takes the shape of a list's elements, the scalar -1 stands for an unknown one.
ShapeRecords ListShapes() {
  return {
      {"EmptyTensorList TensorListReserve", {"[]|~e -> <e>"}},
      InBothStages("TensorListFromTensor", {"? []|~e -> <e>", CheckListElements}),
      {"TensorListScatter TensorListScatterV2", {"? ? []|~e -> <e>"}},
      {"TensorListScatterIntoExistingList", {"<e> [?,...] [?] -> <e>"}},
      {"TensorListPushBack", {"<e> -> <e>"}},
      {"TensorListPopBack", {"<e> -> <e> e"}},
      {"TensorListResize", {"<e> [] -> <e>"}},
      InBothStages("TensorListSetItem", {"<e> ? e -> #0"}),
      // The kernel reads the given shape only for an element that was never set.
      {"TensorListGetItem", {"<e> ? []|~e -> e"}, {{"<e> -> e"}}},
      {"TensorListGather", {"<e> i []|~e -> [i...,e...]"}},
      InBothStages("TensorListStack", {"<e> []|~e -> [@num_elements,e...]"}),
      {"TensorListConcatV2", {"? []|~e -> ? [?]"}},
      {"TensorListLength", {"-> []"}},

      {"TensorArrayV3", {"[] -> [2] []"}},
      {"TensorArrayWriteV3", {"[2] [] ? [] -> []"}},
      {"TensorArrayReadV3", {"[2] [] [] -> ?"}},
      {"TensorArrayGatherV3", {"[2] [n] [] -> ?"}},
      {"TensorArrayScatterV3", {"[2] [n] [n,...] [] -> []"}},
      {"TensorArraySizeV3", {"[2] -> []"}},
  };
}

// To a run, what a table holds is the shape of one value. The import does not keep track of that.
ShapeRecords TableShapes() {
  return {
      {"HashTableV2 MutableHashTableV2", {"-> []"}, {{"-> <[]>"}}},
      {"MutableHashTableOfTensorsV2", {"-> []"}, {{"-> <@value_shape>"}}},
      {"MutableDenseHashTableV2", {"[]|[?] -> []"}},
      {"LookupTableFindV2", {"[] -> ?"}, {{"<v> k -> [k...,v...]"}}},
      {"LookupTableExportV2 LookupTableInsertV2", {"[]"}},
      {"LookupTableRemoveV2", {"[] [?,...]"}},
      {"LookupTableSizeV2", {"[] -> []"}},
      {"LookupTableImportV2", {"[] [n] [n,...]"}},
      {"InitializeTableV2", {"[] [n] [n]"}},
      {"InitializeTableFromTextFileV2", {"[] []"}},
  };
}

}  // namespace

ShapeRecords StateShapes() {
  ShapeRecords all;
  for (const auto group : {VariableShapes, OptimizerShapes, ListShapes, TableShapes}) {
    for (const ShapeRecord& record : group()) all.push_back(record);
  }
  return all;
}

}  // namespace opcompat::kernels
