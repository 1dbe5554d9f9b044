// The ops that combine new values with a whole variable, or with the parts of it that indices name.

#include "kernels/core/algorithms/division.h"
#include "kernels/core/algorithms/index_tuples.h"
#include "kernels/core/algorithms/scatter.h"
#include "kernels/judge/scatter.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// Like MergeRule, but variables can also be multiplied and divided.
enum class Combine { kReplace, kAdd, kSubtract, kMultiply, kDivide, kMinimum, kMaximum };

// What the second input of an op names: nothing, rows, or slices by tuples of leading indices.
enum class Addressing { kWhole, kRows, kTuples };

Shapes ShapeOfRowUpdate(const ShapeContext& context) {
  const MaybeShape variable = context.WithRankAtLeast(0, 1);
  const MaybeShape &indices = context.shape(1), &updates = context.shape(2);
  if (variable && indices && updates != Shape{}) {
    MergeShapes(Chain(*indices, Tail(*variable, 1)), updates,
                "the shapes of the indexed rows and of the updates");
  }
  return {variable};
}

// As in ScatterNd, a vector of indices is read as that many tuples of one.
Shape TupleShape(const Shape& indices) {
  return indices.size() == 1 ? Chain(indices, {1}) : indices;
}

Shapes ShapeOfTupleUpdate(const ShapeContext& context) {
  const MaybeShape variable = context.WithRankAtLeast(0, 1);
  const MaybeShape indices = context.WithRankAtLeast(1, 1);
  if (!variable || !indices || !IsKnown(TupleShape(*indices).back())) return {variable};
  const Shape tuples = TupleShape(*indices);
  const Int depth = AtLeast(tuples.back(), 1, "the length of an index");
  AtLeast(RankOf(*variable), depth, "the rank of the variable");
  MergeShapes(Chain(Head(tuples, RankOf(tuples) - 1), Tail(*variable, depth)), context.shape(2),
              "the shapes of the indexed slices and of the updates");
  return {variable};
}

template <typename T>
T Combined(Combine combine, T old, T update) {
  if constexpr (!kIsComplex<T>) {
    if (combine == Combine::kMinimum)
      return Eigen::numext::isnan(old) || old < update ? old : update;
    if (combine == Combine::kMaximum)
      return Eigen::numext::isnan(old) || old > update ? old : update;
  }
  if (combine == Combine::kDivide) return Quotient(old, update);
  // Integers wrap.
  using Ring = std::conditional_t<std::is_integral_v<T>, Unsigned, T>;
  const auto x = static_cast<Ring>(old), y = static_cast<Ring>(update);
  if (combine == Combine::kMultiply) return static_cast<T>(x * y);
  return static_cast<T>(combine == Combine::kAdd ? x + y : x - y);
}

// Combines each element of `updates` with the element of `variable` at its offset, if it has one.
// Unlike MergeRows, this adds in Wide, and the update wins a tie for the minimum or the maximum.
Tensor CombineAt(Combine combine, const Tensor& variable, const Indices& offsets,
                 const Tensor& updates) {
  if (combine == Combine::kReplace)
    return MergeRows(MergeRule::kReplace, variable, updates, offsets, 1);
  return Dispatch(Types<Int, Unsigned, Wide, WideComplex>{}, variable.dtype, [&]<typename T>(T) {
    Array<T> values = Load<T>(variable);
    const Array<T> operands = Load<T>(updates);
    for (Int i = 0; i < std::ssize(offsets); ++i) {
      if (offsets[i] != kPadding)
        values[offsets[i]] = Combined(combine, values[offsets[i]], operands[i]);
    }
    return StoreArray(values, variable.dtype, variable.shape);
  });
}

Indices UpdatedOffsets(Addressing addressing, const KernelContext& context) {
  const Shape& shape = context.inputs[0].shape;
  if (addressing == Addressing::kWhole) return Sequence(NumElements(shape));
  const Tensor& indices = context.inputs[1];
  const Int depth = addressing == Addressing::kRows ? 1 : TupleShape(indices.shape).back();
  return RowOffsets(
      TuplePositions(context.node, indices, indices.size() / depth, Head(shape, depth)),
      ProductOf(Tail(shape, depth)));
}

template <Addressing kAddressing, Combine kCombine>
Tensors RunVariableUpdate(const KernelContext& context) {
  const Indices offsets = UpdatedOffsets(kAddressing, context);
  const Tensor& updates = context.inputs.back();
  return {CombineAt(kCombine, context.inputs[0], offsets,
                    updates.rank() == 0 ? Broadcast(updates, {std::ssize(offsets)}) : updates)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

using kernels::Addressing;
using kernels::Combine;

TupleSelection UpdatedPlaces(Addressing addressing, const Call& call) {
  const Shape& shape = call[0].shape;
  if (addressing == Addressing::kWhole) return {shape, Integers(OwnOffsets(shape))};
  Array tuples = call[1];
  if (addressing == Addressing::kRows)
    tuples.shape.push_back(1);
  else if (tuples.rank() == 1)
    throw UnspecifiedCall("one tuple, or a vector of single indices");
  return SelectByTuples(call, tuples, shape);
}

// The result of the elementwise op that does the same as one update.
Element ElementwiseResult(Combine combine, const Element& old, const Element& update,
                          pb::DataType dtype) {
  const char* op = combine == Combine::kAdd        ? "AddV2"
                   : combine == Combine::kSubtract ? "Sub"
                   : combine == Combine::kMultiply ? "Mul"
                                                   : "Div";
  return ResultOf(op, {}, {{dtype, {}, {old}}, {dtype, {}, {update}}})[0].elements[0];
}

// Several factors or divisors, each of which may round the result.
Element RepeatedProduct(Combine combine, Element result, const Updates& updates,
                        pb::DataType dtype) {
  const FloatFormat* format = FloatFormatOf(dtype);
  for (const Element* update : updates) {
    result = ElementwiseResult(combine, result, *update, dtype);
    if (!result.IsSpecified()) return result;
    if (format != nullptr && !format->IsInRange(Magnitude(result.value))) return Unspecified();
  }
  result.roundings = static_cast<Real>(updates.size());
  result.size = Magnitude(result.value);
  return result;
}

Element UpdatedElement(Combine combine, const Element& old, const Updates& updates,
                       pb::DataType dtype) {
  const auto merged = [&](MergeRule rule) { return MergedElement(rule, old, updates, dtype); };
  if (combine == Combine::kReplace) return merged(MergeRule::kReplace);
  if (combine == Combine::kMinimum) return merged(MergeRule::kMin);
  if (combine == Combine::kMaximum) return merged(MergeRule::kMax);
  if (updates.size() == 1) return ElementwiseResult(combine, old, *updates[0], dtype);
  if (combine == Combine::kAdd) return merged(MergeRule::kAdd);
  if (combine == Combine::kSubtract) return merged(MergeRule::kSubtract);
  return RepeatedProduct(combine, old, updates, dtype);
}

Array UpdatedVariable(Addressing addressing, Combine combine, const Call& call) {
  const TupleSelection places = UpdatedPlaces(addressing, call);
  Array updates = call[addressing == Addressing::kWhole ? 1 : 2];
  if (addressing == Addressing::kRows && updates.rank() == 0)
    updates = Filled(updates.dtype, places.shape, updates.elements[0]);
  Require(updates.shape == places.shape, "the updates have the wrong shape");
  const auto merge = [&](const Element& old, const Updates& own) {
    return UpdatedElement(combine, old, own, call[0].dtype);
  };
  return MergeElements(merge, call[0], updates, places.offsets);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

using kernels::Addressing;
using kernels::Combine;

void WholeUpdateCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{kShort}, {2, 3}, {}, {0}}) {
    cases.Add({Data(shape), Data(shape)});
  }
  cases.AddElementwise({EdgeData({kLong}), EdgeData({kLong})});
  cases.AddElementwise({Data({kShort}, Fill::kWide), Data({kShort}, Fill::kWide)});
  cases.Add({Data({2, 3}), Data({3, 2})});
  cases.Add({Data({3}), Data({})});
}

// Indices of the first axis, in the form that the op takes.
Input FirstAxisIndices(Addressing addressing, Input rows) {
  if (addressing == Addressing::kTuples) rows.shape.push_back(1);
  return rows;
}

// Each of `count` rows once, out of order. 7 must not divide the count.
Input EveryRow(std::int64_t count) {
  std::vector<judge::Number> rows(count);
  for (std::int64_t n = 0; n < count; ++n) rows[n] = static_cast<judge::Real>(n * 7 % count);
  return VectorOf(rows);
}

// Updates at the edges of the dtype. A kernel may refuse a whole call for one zero divisor, and an
// integer division may trap, so divisors of those kinds are left out.
Input EdgeUpdates(Combine combine, CaseSet& cases) {
  if (combine != Combine::kDivide) return EdgeData({kShort});
  std::vector<judge::Number> edges = EdgeValues(cases.dtype());
  const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype());
  std::erase_if(edges, [&](judge::Number edge) {
    return format != nullptr ? judge::Magnitude(edge) < format->min_normal()
                             : edge.real() == 0 || edge.real() == -1;
  });
  return RandomPicks(cases, {kShort}, edges);
}

void TupleCases(Fill fill, CaseSet& cases) {
  cases.Add({Data({2, 3}), Matrix(2, {1, 2, 0, 1}), Data({2}, fill)}, {{"use_locking", false}});
  cases.Add({Data({2, 3, 2}), Values({2, 1, 2}, {1, 0, 0, 2}), Data({2, 1, 2}, fill)});
  cases.Add({Data({2, 3}), Matrix(2, {0, 3}), Data({1}, fill)});
  cases.Add({Data({2}), Matrix(2, {0, 0}), Data({1}, fill)});
  for (const char* policy : {"DEFAULT", "ERROR", "IGNORE"}) {
    const Attr attr{"bad_indices_policy", policy};
    if (!cases.Allows(attr)) continue;
    cases.Add({Data({3, 2}), Matrix(1, {2, 3, -1, 0}), Data({4, 2}, fill)}, {attr});
  }
}

void IndexedUpdateCases(Addressing addressing, Combine combine, CaseSet& cases) {
  const Fill fill = combine == Combine::kDivide ? Fill::kPositive : Fill::kOrdinary;
  const auto add = [&](const Input& variable, const Input& rows, const Input& updates) {
    cases.Add({variable, FirstAxisIndices(addressing, rows), updates});
  };
  add(Data({3, 19}), Vector({2, 0}), Data({2, 19}, fill));
  add(Data({5, 2}), Matrix(2, {4, 0, 1, 3}), Data({2, 2, 2}, fill));
  add(Data({3}), Vector({1, 0, 1, 1, 0}), Data({5}, fill));
  add(Data({2, 19}), Vector({1, 1}), Data({2, 19}, fill));
  add(EdgeData({kShort}), EveryRow(kShort), EdgeUpdates(combine, cases));
  Input edge_row = EdgeUpdates(combine, cases);
  edge_row.shape = {1, kShort};
  add(EdgeData({1, kShort}), Vector({0}), edge_row);
  add(Data({3, 2}), Vector({}), Data({0, 2}));
  add(Data({3, 2}), Vector({3}), Data({1, 2}, fill));
  add(Data({3, 2}), Vector({-1}), Data({1, 2}, fill));
  add(Data({3, 2}), Vector({0}), Data({1, 3}, fill));
  add(Data({3, 2}), Vector({0, 1}), Data({1, 2}, fill));
  if (cases.dtype() == pb::DT_FLOAT) {
    // So many indices may be split among threads, by code that is the same for every dtype.
    constexpr std::int64_t kManyRows = 1030;
    add(Data({kManyRows}), EveryRow(kManyRows), Data({kManyRows}, fill));
    add(Data({3, 2}), Vector({0, 1}), Data({4, 1}, fill));
  }
  if (combine == Combine::kDivide) add(Data({2}), Vector({1}), Vector({0}));
  if (combine == Combine::kAdd || combine == Combine::kSubtract) {
    cases.AddLongSums([=](std::int64_t count, judge::Real term) {
      return Sample{{Vector({0}), FirstAxisIndices(addressing, Constant({count}, 0)),
                     Constant({count}, term)}};
    });
  }
  if (addressing == Addressing::kTuples) return TupleCases(fill, cases);
  add(Data({3, 19}), Scalar(1), Data({19}, fill));
  add(Data({3, 19}), Vector({2, 0, 2}), Data({}, fill));
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {
namespace {

OpSpec UpdateRecord(std::string_view name, Addressing addressing, Combine combine,
                    KernelFunction run) {
  const bool compares = combine == Combine::kMinimum || combine == Combine::kMaximum;
  const Domain domain = combine == Combine::kReplace ? kAnyValue
                        : compares                   ? kOrdered
                                                     : kArithmetic;
  const auto definition = [=](const judge::Call& call) {
    return judge::UpdatedVariable(addressing, combine, call);
  };
  if (addressing == Addressing::kWhole) {
    return {name, Takes(kData, kData).Gives(kData), domain,           ShapeOfEqualInputs,
            run,  inputs::WholeUpdateCases,         ByLaw(definition)};
  }
  return {name,
          Takes(kData, kIndices, kData).Gives(kData),
          domain,
          addressing == Addressing::kRows ? ShapeOfRowUpdate : ShapeOfTupleUpdate,
          run,
          [=](inputs::CaseSet& cases) { inputs::IndexedUpdateCases(addressing, combine, cases); },
          Judged(definition)};
}

template <Addressing kAddressing, Combine kCombine>
OpSpec VariableUpdate(std::string_view name) {
  return UpdateRecord(name, kAddressing, kCombine, RunVariableUpdate<kAddressing, kCombine>);
}

}  // namespace

OpSpecs VariableUpdateOps() {
  using enum Addressing;
  using enum Combine;
  return {
      VariableUpdate<kWhole, kAdd>("AssignAddVariableOp"),
      VariableUpdate<kWhole, kSubtract>("AssignSubVariableOp"),
      VariableUpdate<kRows, kReplace>("ResourceScatterUpdate"),
      VariableUpdate<kRows, kAdd>("ResourceScatterAdd"),
      VariableUpdate<kRows, kSubtract>("ResourceScatterSub"),
      VariableUpdate<kRows, kMultiply>("ResourceScatterMul"),
      VariableUpdate<kRows, kDivide>("ResourceScatterDiv"),
      VariableUpdate<kRows, kMinimum>("ResourceScatterMin"),
      VariableUpdate<kRows, kMaximum>("ResourceScatterMax"),
      VariableUpdate<kTuples, kReplace>("ResourceScatterNdUpdate"),
      VariableUpdate<kTuples, kAdd>("ResourceScatterNdAdd"),
      VariableUpdate<kTuples, kSubtract>("ResourceScatterNdSub"),
      VariableUpdate<kTuples, kMinimum>("ResourceScatterNdMin"),
      VariableUpdate<kTuples, kMaximum>("ResourceScatterNdMax"),
  };
}

}  // namespace opcompat::kernels
