#include <set>

#include "kernels/core/algorithms/fill_empty_rows.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfRaggedFill(const ShapeContext& context) {
  const Int count = MergeSizes(context.WithRank(0, 1)[0], context.WithRank(1, 1)[0],
                               "the numbers of row ids and of values");
  const std::optional<Int> rows = context.ScalarConstant(2);
  context.WithRank(3, 0);
  return {Shape{kUnknownSize}, Shape{kUnknownSize},
          Shape{rows ? AtLeast(*rows, 0, context.Name(2)) : kUnknownSize}, Shape{count}};
}

// The outputs are the new row ids, the new values, which rows were empty, and where each old value
// went.
Tensors RunRaggedFill(const KernelContext& context) {
  Indices row_ids = IndicesIn(context.inputs[0]);
  const Int count = std::ssize(row_ids);
  Array<bool> is_empty = Array<bool>::Constant(context.shape(2)[0], true);
  for (const Int row : row_ids) is_empty[CheckIndex(row, is_empty.size())] = false;
  for (Int row = 0; row < is_empty.size(); ++row) {
    if (is_empty[row]) row_ids.push_back(row);
  }
  Indices order = Sequence(std::ssize(row_ids));
  std::stable_sort(order.begin(), order.end(),
                   [&](Int a, Int b) { return row_ids[a] < row_ids[b]; });
  const Shape shape{std::ssize(order)};
  const Tensor new_row_ids = IndexTensor(context.dtype(0), shape, Permuted(row_ids, order));
  Indices places(count);
  for (Int place = 0; place < shape[0]; ++place) {
    if (order[place] < count) {
      places[order[place]] = place;
    } else {
      order[place] = kPadding;
    }
  }
  return {new_row_ids, Take(context.inputs[1], order, shape, &context.inputs[3]),
          Store(is_empty, context.dtype(2), context.shape(2)),
          IndexTensor(context.dtype(3), context.shape(3), places)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Arrays RaggedFill(const Call& call) {
  const Index row_ids = IntegerVector(call[0]);
  const std::int64_t rows = IntegerScalar(call[2]);
  const Element& filler = Scalar(call[3]);
  Require(call[1].shape == call[0].shape, "each value needs a row id");
  Require(IsInside(row_ids, Shape(row_ids.size(), rows)), "a row id is out of range");
  Array new_row_ids{pb::DT_INT64}, values{call[1].dtype}, places = call[0];
  const Array is_empty = Build(pb::DT_BOOL, {rows}, [&](const Index& row) {
    const std::size_t before = values.elements.size();
    for (std::size_t n = 0; n < row_ids.size(); ++n) {
      if (row_ids[n] != row[0]) continue;
      places.elements[n] = Position(std::ssize(values.elements));
      values.elements.push_back(call[1].elements[n]);
    }
    const bool has_none = values.elements.size() == before;
    if (has_none) values.elements.push_back(filler);
    new_row_ids.elements.resize(values.elements.size(), Position(row[0]));
    return Boolean(has_none);
  });
  new_row_ids.shape = values.shape = {std::ssize(values.elements)};
  return {new_row_ids, values, is_empty, places};
}

// Each old value gets the gradient at its new place, and the default gets that of all other places.
Arrays RaggedFillGrad(const Call& call) {
  const Index places = IntegerVector(call[0]);
  const Array& gradient = call[1];
  Require(gradient.rank() == 1, "the gradient must be a vector");
  const std::set<std::int64_t> taken(places.begin(), places.end());
  Summation total(gradient.dtype);
  for (std::int64_t place = 0; place < gradient.shape[0]; ++place) {
    if (!taken.contains(place)) total.Add(gradient.elements[place].value);
  }
  return {ResultOf("Gather", {}, {gradient, call[0]})[0], Filled(gradient.dtype, {}, total.Sum())};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void RaggedFillCases(CaseSet& cases) {
  cases.Add({Vector({1, 1, 3, 4, 4}), EdgeData({5}), Scalar(7), Data({})});
  cases.Add({Vector({2, 0, 2, 0, 3}), Data({5}), Scalar(4), EdgeData({})});
  // No row is empty, so only the order can change.
  cases.Add({Vector({0, 1, 1}), Data({3}), Scalar(2), Data({})});
  cases.Add({Vector({1, 0, 1}), Data({3}), Scalar(2), Data({})});
  for (const int rows : {3, 0}) cases.Add({Vector({}), Data({0}), Scalar(rows), Data({})});
  for (const Input& row_ids : {Vector({0, 2}), Vector({-1, 0}), Vector({0})})
    cases.Add({row_ids, Data({2}), Scalar(2), Data({})});
}

void RaggedFillGradCases(CaseSet& cases) {
  cases.Add({Vector({3, 0, 18, 4}), Data({19})});
  cases.Add({Vector({4, 0, 1, 3}), EdgeData({6})});
  // A gradient that is not finite must not reach the default.
  cases.Add({Vector({0, 2}), Vector({judge::kInfinity, 1, judge::kNan, 2})});
  cases.Add({Vector({1, 0}), Data({2})});
  cases.Add({Vector({}), Data({3})});
  cases.Add({Vector({}), Data({0})});
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Vector({0}), Constant({count + 1}, term)}};
  });
  cases.Add({Vector({2}), Data({2})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs RaggedFillOps() {
  return {
      {"RaggedFillEmptyRows",
       Takes(kIndices, kData, kIndices, kData).Gives(kIndices, kData, kBoolean, kIndices),
       kAnyValue, ShapeOfRaggedFill, RunRaggedFill, inputs::RaggedFillCases,
       Judged(judge::RaggedFill)},
      {"RaggedFillEmptyRowsGrad", Takes(kIndices, kData).Gives(kData, kData), kArithmetic,
       ShapeOfFillEmptyRowsGradient, RunFillEmptyRowsGradient, inputs::RaggedFillGradCases,
       Judged(judge::RaggedFillGrad)},
  };
}

}  // namespace opcompat::kernels
