#include "base/text.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfInvertPermutation(const ShapeContext& context) { return {context.WithRank(0, 1)}; }

Tensors RunInvertPermutation(const KernelContext& context) {
  const Indices order = IndicesIn(context.inputs[0]);
  Indices inverse(order.size(), kPadding);
  for (Int i = 0; i < std::ssize(order); ++i) {
    Int& place = inverse[CheckIndex(order[i], std::ssize(order))];
    if (place != kPadding) throw InvalidInput("{} occurs twice in the permutation", order[i]);
    place = i;
  }
  return {IndexTensor(context.dtype(), context.shape(), inverse)};
}

Shapes ShapeOfUnravelIndex(const ShapeContext& context) {
  const MaybeShape indices = context.WithRankAtMost(0, 1);
  const Shape rank = context.WithRank(1, 1);
  for (const Int size : context.Constant(1).value_or(Indices{}))
    AtLeast(size, 1, "each size in " + context.Name(1));
  if (!indices) return {std::nullopt};
  return {Chain(rank, *indices)};
}

Tensors RunUnravelIndex(const KernelContext& context) {
  const Indices flat = IndicesIn(context.inputs[0]);
  const Shape sizes = IndicesIn(context.inputs[1]);
  Indices coordinates(NumElements(context.shape()));
  for (std::size_t i = 0; i < flat.size(); ++i) {
    Int rest = AtLeast(flat[i], 0, "an index");
    for (std::size_t axis = sizes.size(); axis-- > 0; rest /= sizes[axis])
      coordinates[axis * flat.size() + i] = rest % sizes[axis];
    if (rest != 0) throw InvalidInput("index {} is outside shape {}", flat[i], Describe(sizes));
  }
  return {IndexTensor(context.dtype(), context.shape(), coordinates)};
}

// Two layouts with a letter for each axis, such as NHWC and NCHW.
struct FormatChange {
  std::string from, to;

  explicit FormatChange(const OpNode& node)
      : from(node.String("src_format", "NHWC")), to(node.String("dst_format", "NCHW")) {
    const auto is_once_in_both = [&](char axis) {
      return std::ranges::count(from, axis) == 1 && std::ranges::count(to, axis) == 1;
    };
    if (from.size() < 4 || from.size() > 5 || to.size() != from.size() ||
        !std::ranges::all_of(from, is_once_in_both)) {
      throw InvalidInput("the formats '{}' and '{}' must name the same 4 or 5 axes",
                         Printable(from), Printable(to));
    }
  }

  // A tensor with two entries fewer than there are axes has none for the batch and the channels.
  void FitTo(Int entries) {
    if (entries + 2 == std::ssize(from)) {
      for (std::string* format : {&from, &to})
        std::erase_if(*format, [](char axis) { return axis == 'N' || axis == 'C'; });
    }
    MergeSizes(entries, std::ssize(from), "the numbers of entries and of axes");
  }
};

Shapes ShapeOfDimMap(const ShapeContext& context) {
  const FormatChange checked(context.node());
  return {context.shape(0)};
}

Tensors RunDimMap(const KernelContext& context) {
  const FormatChange change(context.node);
  Indices axes = IndicesIn(context.inputs[0]);
  for (Int& axis : axes)
    axis = static_cast<Int>(
        change.to.find(change.from[NormalizeAxis(axis, static_cast<int>(change.from.size()))]));
  return {IndexTensor(context.dtype(), context.shape(), axes)};
}

Shapes ShapeOfVecPermute(const ShapeContext& context) {
  FormatChange change(context.node());
  context.WithRankAtLeast(0, 1);
  MaybeShape shape = context.WithRankAtMost(0, 2);
  if (!shape) return {shape};
  change.FitTo(shape->front());
  if (RankOf(*shape) == 2)
    shape->back() = MergeSizes(shape->back(), 2, "the numbers of columns given and needed");
  return {shape};
}

Tensors RunVecPermute(const KernelContext& context) {
  FormatChange change(context.node);
  change.FitTo(context.shape()[0]);
  Indices rows;
  for (const char axis : change.to) rows.push_back(static_cast<Int>(change.from.find(axis)));
  return {TakeAlong(context.inputs[0], 0, rows)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// Sorting a permutation shows where each value was.
Array InvertPermutation(const Call& call) {
  const Index values = IntegerVector(call[0]);
  const Index places = Ranking(call[0], {0}, 0, -1);
  return Build(call[0].dtype, call[0].shape, [&](const Index& index) {
    Require(values[places[index[0]]] == index[0], "the input is not a permutation");
    return Position(places[index[0]]);
  });
}

Array UnravelIndex(const Call& call) {
  const Array &indices = call[0], &sizes = call[1];
  Require(indices.rank() <= 1 && sizes.rank() == 1, "an input has the wrong rank");
  // spans[axis] counts the elements from that axis on. It stops growing beyond every index.
  std::vector<Integer> spans(sizes.elements.size() + 1, 1);
  for (std::size_t axis = sizes.elements.size(); axis-- > 0;) {
    const Integer size = IntegerOf(sizes.elements[axis].value);
    Require(size > 0, "a size is not positive");
    spans[axis] = std::min(spans[axis + 1] * size, Integer{1} << 63);
  }
  for (const Element& index : indices.elements)
    Require(index.real() >= 0 && IntegerOf(index.value) < spans[0], "an index is out of range");
  return Build(indices.dtype, Joined(sizes.shape, indices.shape), [&](const Index& at) {
    const Integer flat = IntegerOf(indices.At(From(at, 1)).value);
    return IntegerResult(flat % spans[at[0]] / spans[at[0] + 1], indices.dtype);
  });
}

// For each axis of the source format, its position in the destination format.
Index DestinationAxes(const Call& call, bool is_spatial_only) {
  std::string from = call.node.String("src_format", "NHWC"),
              to = call.node.String("dst_format", "NCHW");
  Require((from.size() == 4 || from.size() == 5) && std::ranges::is_permutation(from, to),
          "the formats do not name the same axes");
  const auto is_kept = [&](char letter) {
    return !is_spatial_only || (letter != 'N' && letter != 'C');
  };
  Index axes;
  for (const char letter : from) {
    if (std::ranges::count(to, letter) > 1) throw UnspecifiedCall("a format repeats an axis");
    if (is_kept(letter))
      axes.push_back(std::count_if(to.begin(), std::ranges::find(to, letter), is_kept));
  }
  return axes;
}

Array DimMap(const Call& call) {
  const Index axes = DestinationAxes(call, false), given = Integers(call[0]);
  return Build(call[0].dtype, call[0].shape, [&](const Index& index) {
    return Position(axes[Axis(given[OffsetOf(index, call[0].shape)], std::ssize(axes))]);
  });
}

Array VecPermute(const Call& call) {
  const Array& input = call[0];
  Require(input.rank() == 1 || (input.rank() == 2 && input.shape[1] == 2),
          "the input must be a vector, or have two columns");
  Index axes = DestinationAxes(call, false);
  if (input.shape[0] == std::ssize(axes) - 2) axes = DestinationAxes(call, true);
  Require(input.shape[0] == std::ssize(axes), "each axis needs an entry");
  Array output = input;
  ForEachIndex(input.shape, [&](const Index& index) {
    output.At(Replaced(index, 0, axes[index[0]])) = input.At(index);
  });
  return output;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void InvertPermutationCases(CaseSet& cases) {
  std::vector<judge::Number> shuffled(kShort);
  for (std::int64_t n = 0; n < kShort; ++n) {
    shuffled[n] = static_cast<judge::Real>(n);
    std::swap(shuffled[n], shuffled[cases.random().Whole(0, n)]);
  }
  for (const Input& input : {VectorOf(shuffled), Vector({0}), Vector({}), Vector({1, 1, 0}),
                             Vector({1, 2}), Vector({-1, 0}), Matrix(2, {0, 1})})
    cases.Add({input});
}

void UnravelIndexCases(CaseSet& cases) {
  cases.Add({Vector({0, 59, 7, 20, 33}), Vector({3, 4, 5})});
  cases.Add({Scalar(4), Vector({2, 1, 3})});
  cases.Add({Vector({2, 0}), Vector({3})});
  cases.Add({Vector({}), Vector({2, 3})});
  // Indices that a float or a double cannot hold.
  cases.Add({Vector({0x1p30L + 1, 0x1p24L + 1}), Vector({40000, 40001})});
  cases.Add({Vector({0x1p61L + 1, 0x1p53L + 1}), Vector({0x1p31L + 1, 0x1p31L - 1})});
  cases.Add({Vector({6}), Vector({2, 3})});
  cases.Add({Vector({-1}), Vector({2, 3})});
  cases.Add({Vector({0}), Vector({2, 0})});
}

std::vector<std::pair<int, Attrs>> FormatChanges() {
  const auto change = [](const char* from, const char* to) {
    return std::pair(static_cast<int>(std::strlen(from)),
                     Attrs{{"src_format", from}, {"dst_format", to}});
  };
  return {{4, {}},
          change("NCHW", "NHWC"),
          change("NHWC", "NHWC"),
          change("NHWC", "WCNH"),
          change("HWNC", "NCHW"),
          change("NDHWC", "NCDHW"),
          change("NCDHW", "WNDCH"),
          // These do not name the same axes.
          change("NHWC", "NCDHW"),
          change("NHWC", "NCHD")};
}

void DimMapCases(CaseSet& cases) {
  for (const auto& [rank, attrs] : FormatChanges()) {
    std::vector<judge::Number> axes(19);
    for (int n = 0; n < std::ssize(axes); ++n) axes[n] = n % (2 * rank) - rank;
    cases.Add({VectorOf(axes)}, attrs);
  }
  for (const Input& input :
       {Scalar(1), Matrix(2, {3, -1, 0, 2}), Vector({}), Vector({4}), Vector({-5})})
    cases.Add({input});
}

void VecPermuteCases(CaseSet& cases) {
  for (const auto& [rank, attrs] : FormatChanges()) {
    for (const Shape& shape : std::vector<Shape>{{rank}, {rank, 2}, {rank - 2}, {rank - 2, 2}})
      cases.Add({Data(shape, Fill::kDistinct)}, attrs);
  }
  for (const Shape& shape : std::vector<Shape>{{4, 2}, {3}, {4, 3}, {}})
    cases.Add({EdgeData(shape)});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs CoordinateOps() {
  const ArgRoles unary = Takes(kData).Gives(kData);
  return {
      {"InvertPermutation", unary, kIndex, ShapeOfInvertPermutation, RunInvertPermutation,
       inputs::InvertPermutationCases, Judged(judge::InvertPermutation)},
      {"UnravelIndex", Takes(kData, kData).Gives(kData), kIndex, ShapeOfUnravelIndex,
       RunUnravelIndex, inputs::UnravelIndexCases, Judged(judge::UnravelIndex)},
      {"DataFormatDimMap", unary, kIndex, ShapeOfDimMap, RunDimMap, inputs::DimMapCases,
       Judged(judge::DimMap)},
      {"DataFormatVecPermute", unary, kAnyValue, ShapeOfVecPermute, RunVecPermute,
       inputs::VecPermuteCases, Judged(judge::VecPermute)},
  };
}

}  // namespace opcompat::kernels
