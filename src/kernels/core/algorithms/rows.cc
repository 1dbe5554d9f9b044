#include "kernels/core/algorithms/rows.h"

#include <algorithm>
#include <type_traits>

#include "kernels/core/arrays.h"
#include "kernels/core/take.h"

namespace opcompat::kernels {
namespace {

template <typename T>
using RowView = Eigen::Map<const Array<T>>;

// `reduce` takes a row and its index.
template <typename Result, typename T, typename Reduce>
Array<Result> ReduceEachRow(const Tensor& rows, const Reduce& reduce) {
  const Array<T> values = Load<T>(rows);
  const Int width = rows.shape[1];
  Array<Result> results(rows.shape[0]);
  for (Int i = 0; i < results.size(); ++i) {
    results[i] = reduce(RowView<T>(values.data() + i * width, width), i);
  }
  return results;
}

template <typename ComputeTypes, typename Reduce>
Tensor ReduceRows(const Tensor& rows, const Reduce& reduce) {
  return Dispatch(ComputeTypes{}, rows.dtype, [&]<typename T>(T) {
    return Store(ReduceEachRow<T, T>(rows, reduce), rows.dtype, {rows.shape[0]});
  });
}

template <typename T>
T MeanOf(const RowView<T>& row, Int count) {
  if constexpr (std::is_integral_v<T>) {
    __int128 sum = 0;
    for (Int i = 0; i < row.size(); ++i) sum += row[i];
    return count == 0 ? 0 : static_cast<T>(sum / count);
  } else {
    return row.sum() / static_cast<Wide>(count);
  }
}

template <typename T>
Int ExtremeColumn(const RowView<T>& row, Extreme extreme) {
  const T* const end = row.data() + row.size();
  const T* found = std::find_if(row.data(), end, [](T x) { return Eigen::numext::isnan(x); });
  if (found == end) {
    // Eigen 5's SSE2 code misorders 64-bit integers.
    found = extreme == Extreme::kLeast ? std::min_element(row.data(), end)
                                       : std::max_element(row.data(), end);
  }
  return found - row.data();
}

}  // namespace

Tensor RowsToReduce(const Tensor& input, const std::vector<bool>& reduced) {
  Indices kept_axes;
  Indices reduced_axes;
  for (int axis = 0; axis < input.rank(); ++axis) {
    (reduced[axis] ? reduced_axes : kept_axes).push_back(axis);
  }
  return Reshaped(Transposed(input, Chain(kept_axes, reduced_axes)),
                  {ProductOf(Permuted(input.shape, kept_axes)),
                   ProductOf(Permuted(input.shape, reduced_axes))});
}

Tensor RowSums(const Tensor& rows) {
  return ReduceRows<SumTypes>(rows, [](const auto& row, Int) { return row.sum(); });
}

Tensor RowProducts(const Tensor& rows) {
  return ReduceRows<Types<Unsigned, Wide, WideComplex>>(
      rows, [](const auto& row, Int) { return row.prod(); });
}

Tensor RowMeans(const Tensor& rows, const Indices& counts) {
  return ReduceRows<Types<Int, Unsigned, Wide, WideComplex>>(
      rows, [&](const auto& row, Int i) { return MeanOf(row, counts[i]); });
}

Indices RowExtremeColumns(const Tensor& rows, Extreme extreme) {
  const Array<Int> columns = Dispatch(OrderedTypes{}, rows.dtype, [&]<typename T>(T) {
    return ReduceEachRow<Int, T>(rows,
                                 [&](const auto& row, Int) { return ExtremeColumn(row, extreme); });
  });
  return {columns.data(), columns.data() + columns.size()};
}

Tensor RowExtremes(const Tensor& rows, Extreme extreme) {
  const Int width = rows.shape[1];
  if (width == 0) {
    const bool is_least = extreme == Extreme::kLeast;
    return Broadcast(is_least ? HighestValue(rows.dtype) : LowestValue(rows.dtype),
                     {rows.shape[0]});
  }
  Indices offsets = RowExtremeColumns(rows, extreme);
  for (Int i = 0; i < rows.shape[0]; ++i) offsets[i] += i * width;
  return Take(rows, offsets, {rows.shape[0]});
}

Tensor AddToRows(Tensor base, const Tensor& updates, const Indices& targets, Int width) {
  const auto for_each_row = [&](const auto& add) {
    for (Int i = 0; i < std::ssize(targets); ++i) {
      if (targets[i] != kPadding) add(targets[i] * width, i * width);
    }
  };
  if (base.dtype == pb::DT_STRING) {
    for_each_row([&](Int to, Int from) {
      for (Int j = 0; j < width; ++j) base.strings[to + j] += updates.strings[from + j];
    });
    return base;
  }
  return Dispatch(SumTypes{}, base.dtype, [&]<typename T>(T) {
    Array<T> sums = Load<T>(base);
    const Array<T> terms = Load<T>(updates);
    for_each_row([&](Int to, Int from) { sums.segment(to, width) += terms.segment(from, width); });
    return Store(sums, base.dtype, base.shape);
  });
}

Tensor RowMinima(const Tensor& rows) { return RowExtremes(rows, Extreme::kLeast); }

Tensor RowMaxima(const Tensor& rows) { return RowExtremes(rows, Extreme::kGreatest); }

Tensor FullRowMeans(const Tensor& rows) {
  return RowMeans(rows, Indices(rows.shape[0], rows.shape[1]));
}

}  // namespace opcompat::kernels
