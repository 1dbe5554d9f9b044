#include <algorithm>

#include "base/text.h"
#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

// One label for each axis. The axes that "..." stands for get labels below 0, counted from the
// last, so that they line up as broadcasting does.
using Labels = Indices;

struct LabelledValue {
  Value value;
  Labels labels;
};

bool HasLabel(const Labels& labels, std::int64_t label) {
  return std::ranges::count(labels, label) > 0;
}

int CountLetters(std::string_view subscripts) {
  return static_cast<int>(std::ssize(subscripts) - std::ranges::count(subscripts, '.'));
}

Labels ParseLabels(std::string_view subscripts, int unnamed) {
  Labels labels;
  for (std::size_t at = 0; at < subscripts.size(); ++at) {
    if (subscripts.substr(at).starts_with("...")) {
      for (int axis = -unnamed; axis < 0; ++axis) labels.push_back(axis);
      at += 2;
    } else {
      labels.push_back(static_cast<unsigned char>(subscripts[at]));
    }
  }
  return labels;
}

Labels LabelsWhere(Labels labels, const auto& is_wanted) {
  std::erase_if(labels, [&](std::int64_t label) { return !is_wanted(label); });
  return labels;
}

Indices AxesOf(const Labels& wanted, const Labels& labels) {
  Indices axes;
  for (const std::int64_t label : wanted) {
    DeclineUnless(HasLabel(labels, label), "the result has a label that no input has");
    axes.push_back(std::ranges::find(labels, label) - labels.begin());
  }
  return axes;
}

// Takes the diagonal of each pair of axes with one label.
void MergeRepeatedAxes(NodeBuilder& b, LabelledValue& x) {
  for (int axis = kernels::RankOf(x.labels) - 1; axis > 0; --axis) {
    const auto first = static_cast<int>(AxesOf({x.labels[axis]}, x.labels)[0]);
    if (first == axis) continue;
    Indices order = LabelsWhere(Axes(kernels::RankOf(x.labels)), [&](std::int64_t other) {
      return other != first && other != axis;
    });
    order.insert(order.end(), {first, axis});
    x = {b.Add("MatrixDiagPart", {Transposed(b, x.value, order)}),
         kernels::Permuted(x.labels, order)};
    x.labels.pop_back();
    axis = kernels::RankOf(x.labels);
  }
}

void SumOtherAxes(NodeBuilder& b, LabelledValue& x, const Labels& kept) {
  const Labels summed = LabelsWhere(x.labels, [&](auto label) { return !HasLabel(kept, label); });
  if (summed.empty()) return;
  x = {b.Add("Sum", {x.value, b.Ints(AxesOf(summed, x.labels))}),
       LabelsWhere(x.labels, [&](auto label) { return HasLabel(kept, label); })};
}

// Gives `x` the axes of `batch`, and then one axis each for all of `rows` and all of `columns`.
// Also returns the sizes that `rows` and `columns` had.
std::tuple<Value, Value, Value> AsMatrices(NodeBuilder& b, const LabelledValue& x,
                                           const Labels& batch, const Labels& rows,
                                           const Labels& columns) {
  const Labels order = kernels::Chain(kernels::Chain(batch, rows), columns);
  const Value sorted = Transposed(b, x.value, AxesOf(order, x.labels));
  const int first_row = kernels::RankOf(batch), first_column = first_row + kernels::RankOf(rows);
  const Value heights = SizesOf(b, sorted, first_row, first_column);
  const Value widths = SizesOf(b, sorted, first_column, kernels::RankOf(order));
  if (rows.size() == 1 && columns.size() == 1) return {sorted, heights, widths};
  return {Reshaped(b, sorted,
                   {SizesOf(b, sorted, 0, first_row), Product(b, heights), Product(b, widths)}),
          heights, widths};
}

LabelledValue Contract(NodeBuilder& b, const LabelledValue& x, const LabelledValue& y,
                       const Labels& wanted) {
  const Labels shared =
      LabelsWhere(x.labels, [&](auto label) { return HasLabel(y.labels, label); });
  const Labels batch = LabelsWhere(shared, [&](auto label) { return HasLabel(wanted, label); });
  const Labels inner = LabelsWhere(shared, [&](auto label) { return !HasLabel(wanted, label); });
  const auto is_own = [&](auto label) { return !HasLabel(shared, label); };
  const Labels rows = LabelsWhere(x.labels, is_own), columns = LabelsWhere(y.labels, is_own);
  const auto [left, heights, unused_widths] = AsMatrices(b, x, batch, rows, inner);
  const auto [right, unused_heights, widths] = AsMatrices(b, y, batch, inner, columns);
  Value product = b.Add(batch.empty() ? "MatMul" : "BatchMatMulV2", {left, right});
  if (rows.size() != 1 || columns.size() != 1) {
    product =
        Reshaped(b, product, {SizesOf(b, product, 0, kernels::RankOf(batch)), heights, widths});
  }
  return {product, kernels::Chain(kernels::Chain(batch, rows), columns)};
}

Values EinsumByProducts(const OldNode& n, NodeBuilder& b) {
  const std::string equation = n.String("equation");
  const std::size_t arrow = equation.find("->");
  DeclineUnless(arrow != std::string::npos, "its equation has no result");
  // Split drops an empty last piece, which here is a scalar.
  const std::string inputs = equation.substr(0, arrow) + ",";
  const std::vector<std::string_view> subscripts = Split(inputs, ',');
  DeclineUnless(subscripts.size() == n.inputs().size() && subscripts.size() <= 2,
                "its equation does not fit its inputs");
  std::vector<LabelledValue> factors;
  int most_unnamed = 0;
  for (std::size_t i = 0; i < subscripts.size(); ++i) {
    Value x = n.in(i);
    const int letters = CountLetters(subscripts[i]);
    const bool has_ellipsis = std::cmp_less(letters, subscripts[i].size());
    const int unnamed = has_ellipsis ? KnownRank(x, fmt::format("input {}", i)) - letters : 0;
    if (!x.known.shape) x.known.shape = kernels::UnknownDims(letters);
    most_unnamed = std::max(most_unnamed, unnamed);
    factors.push_back({x, ParseLabels(subscripts[i], unnamed)});
    DeclineUnless(factors.back().labels.size() == x.known.shape->size(),
                  "its equation does not fit its inputs");
    MergeRepeatedAxes(b, factors.back());
  }
  const Labels wanted = ParseLabels(std::string_view(equation).substr(arrow + 2), most_unnamed);
  DeclineUnless(most_unnamed == 0 || HasLabel(wanted, -1), "its result has no ellipsis");
  DeclineUnless(std::set(wanted.begin(), wanted.end()).size() == wanted.size(),
                "its result repeats a label");
  if (factors.size() == 2) {
    SumOtherAxes(b, factors[0], kernels::Chain(wanted, factors[1].labels));
    SumOtherAxes(b, factors[1], kernels::Chain(wanted, factors[0].labels));
    factors[0] = Contract(b, factors[0], factors[1], wanted);
  }
  SumOtherAxes(b, factors[0], wanted);
  return {Transposed(b, factors[0].value, AxesOf(wanted, factors[0].labels))};
}

}  // namespace

Rewrites EinsumRewrites() {
  return {
      {"Einsum", "expressed with matrix products", Exactness::kWithinRounding, EinsumByProducts}};
}

}  // namespace opcompat
