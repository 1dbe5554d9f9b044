#include <algorithm>
#include <set>

#include "verify/judge/arithmetic.h"
#include "verify/judge/definitions.h"

// Ops that read or write at indices that another input holds.
namespace opcompat::judge {
namespace {

Array Gather(const Array& params, const Array& indices, std::int64_t axis,
             std::int64_t batch_rank) {
  Require(
      batch_rank <= axis && Part(params.shape, 0, batch_rank) == Part(indices.shape, 0, batch_rank),
      "the batch dimensions differ");
  const Index positions = Integers(indices);
  for (const std::int64_t position : positions) {
    Require(position >= 0 && position < params.shape[axis], "an index is out of range");
  }
  const std::int64_t end = axis + indices.rank() - batch_rank;
  const Shape shape = Joined(Joined(Part(params.shape, 0, axis), From(indices.shape, batch_rank)),
                             From(params.shape, axis + 1));
  return Build(params.dtype, shape, [&](const Index& index) {
    const Index in_indices = Joined(Part(index, 0, batch_rank), Part(index, axis, end));
    const std::int64_t position = positions[OffsetOf(in_indices, indices.shape)];
    return params.At(Joined(Inserted(Part(index, 0, axis), axis, position), From(index, end)));
  });
}

// The rows of `indices`, each the start of an index into `shape`.
std::vector<Index> IndexRows(const Array& indices, const Shape& shape) {
  const std::int64_t length = indices.shape[Axis(-1, indices.rank())];
  Require(length <= std::ssize(shape), "an index is longer than the rank");
  if (length == 0) throw UnspecifiedCall("an empty index");
  const Index flat = Integers(indices);
  std::vector<Index> rows;
  for (std::int64_t first = 0; first < std::ssize(flat); first += length) {
    rows.push_back(Part(flat, first, first + length));
  }
  return rows;
}

void RequireRowsInside(const Call& call, const std::vector<Index>& rows, const Shape& shape) {
  for (const Index& row : rows) {
    if (IsInside(row, Part(shape, 0, std::ssize(row)))) continue;
    if (call.node.String("bad_indices_policy", "") == "IGNORE") throw UnspecifiedCall("ignored");
    Require(false, "an index is out of range");
  }
}

// Calls `visit` with each index of the slices that `indices` names, and its index in `shape`.
Shape ForEachSliceElement(const Call& call, const Array& indices, const Shape& shape,
                          const std::function<void(const Index&, const Index&)>& visit) {
  const std::vector<Index> rows = IndexRows(indices, shape);
  RequireRowsInside(call, rows, shape);
  const Shape outer = Part(indices.shape, 0, indices.rank() - 1);
  Shape slices = Joined(outer, From(shape, indices.shape.back()));
  ForEachIndex(slices, [&](const Index& index) {
    visit(index, Joined(rows[OffsetOf(index, outer)], From(index, std::ssize(outer))));
  });
  return slices;
}

Array GatherNd(const Call& call) {
  Array output{call[0].dtype};
  output.shape = ForEachSliceElement(call, call[1], call[0].shape, [&](auto&, const Index& source) {
    output.elements.push_back(call[0].At(source));
  });
  return output;
}

// What lands on one element: nothing, one value, or several, which are added.
Element Accumulated(const std::vector<Element>& terms, pb::DataType dtype) {
  if (terms.size() <= 1) return terms.empty() ? Element{} : terms[0];
  if (dtype == pb::DT_STRING || dtype == pb::DT_BOOL) return Unspecified();
  Summation total(dtype);
  for (const Element& term : terms) total.Add(term.value);
  return total.Sum();
}

Array ScatterNd(const Call& call) {
  const Array& updates = call[1];
  const Shape shape = IntegerVector(call[2]);
  const Shape slices = ForEachSliceElement(call, call[0], shape, [](auto&, auto&) {});
  Require(updates.shape == slices, "the updates have the wrong shape");
  std::vector<std::vector<Element>> terms(NumElements(shape));
  ForEachSliceElement(call, call[0], shape, [&](const Index& index, const Index& target) {
    terms[OffsetOf(target, shape)].push_back(updates.At(index));
  });
  return Build(updates.dtype, shape, [&](const Index& index) {
    return Accumulated(terms[OffsetOf(index, shape)], updates.dtype);
  });
}

Array SparseToDense(const Call& call) {
  Array indices = call[0];
  const Shape shape = IntegerVector(call[1]);
  const Array& values = call[2];
  Require(indices.rank() <= 2, "the indices must be a matrix");
  indices.shape.resize(2, 1);
  Require(indices.shape[1] == std::ssize(shape), "the indices have the wrong length");
  Require(values.rank() == 0 || values.shape == Shape{indices.shape[0]}, "the counts differ");
  const std::vector<Index> rows = IndexRows(indices, shape);
  RequireRowsInside(call, rows, shape);
  if (call.node.Bool("validate_indices", true)) {
    Require(std::ranges::adjacent_find(rows, std::greater_equal()) == rows.end(),
            "the indices are not in order");
  }
  Array dense{values.dtype, shape, std::vector<Element>(NumElements(shape), Scalar(call[3]))};
  for (std::int64_t n = 0; n < std::ssize(rows); ++n) {
    const bool is_repeated = std::ranges::count(rows, rows[n]) > 1;
    dense.At(rows[n]) = is_repeated ? Unspecified() : values.BroadcastAt({n});
  }
  return dense;
}

// `sign` is that of the update in the new row; 0 replaces the row.
Definition RowUpdate(Real sign) {
  return Single([=](const Call& call) {
    const Array &input = call[0], &updates = call[2];
    const Index rows = IntegerVector(call[1]);
    Require(input.rank() > 0 && updates.shape == Replaced(input.shape, 0, std::ssize(rows)),
            "the updates have the wrong shape");
    const bool are_distinct = std::set(rows.begin(), rows.end()).size() == rows.size();
    if (!are_distinct || !IsInside(rows, Shape(rows.size(), input.shape[0]))) {
      throw UnspecifiedCall("a row is repeated or out of range");
    }
    Array output = input;
    ForEachIndex(updates.shape, [&](const Index& index) {
      Element& target = output.At(Replaced(index, 0, rows[index[0]]));
      const Element& update = updates.At(index);
      if (sign > 0 && input.dtype == pb::DT_STRING) {
        target.text += update.text;
      } else {
        target = sign == 0 ? update : Accumulated({target, {sign * update.value}}, input.dtype);
      }
    });
    return output;
  });
}

}  // namespace

void DefineIndexingOps(Definitions& ops) {
  ops["Gather"] =
      Single([](const Call& call) { return Gather(call[0], call[1], Axis(0, call[0].rank()), 0); });
  ops["GatherV2"] = Single([](const Call& call) {
    const std::int64_t batch_rank = call.node.Int("batch_dims", 0);
    return Gather(call[0], call[1], Axis(IntegerScalar(call[2]), call[0].rank()),
                  batch_rank < 0 ? batch_rank + call[1].rank() : batch_rank);
  });
  ops["GatherNd"] = Single(GatherNd);
  ops["ScatterNd"] = Single(ScatterNd);
  ops["SparseToDense"] = Single(SparseToDense);
  ops["InplaceUpdate"] = RowUpdate(0);
  ops["InplaceAdd"] = RowUpdate(1);
  ops["InplaceSub"] = RowUpdate(-1);
}

}  // namespace opcompat::judge
