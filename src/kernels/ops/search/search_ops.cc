#include "kernels/op_family.h"
#include "kernels/ops/search/comparing.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfWhere(const ShapeContext& context) {
  return {Shape{kUnknownSize, context.shape(0) ? RankOf(*context.shape(0)) : kUnknownSize}};
}

Tensors RunWhere(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const Array<bool> is_set = Load<Complex>(input) != Complex(0);
  const Shape shape{is_set.count(), input.rank()};
  Indices coordinates(NumElements(shape));
  auto next = coordinates.rbegin();
  for (Int i = is_set.size() - 1; i >= 0; --i) {
    if (!is_set[i]) continue;
    Int rest = i;
    for (int axis = input.rank() - 1; axis >= 0; --axis) {
      *next++ = rest % input.shape[axis];
      rest /= input.shape[axis];
    }
  }
  return {IndexTensor(context.dtype(), shape, coordinates)};
}

Tensors RunToBool(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  bool is_true = input.size() > 0;
  if (input.rank() == 0)
    is_true = input.dtype == pb::DT_STRING ? !input.strings[0].empty()
                                           : Load<Complex>(input)[0] != Complex(0);
  return {ScalarTensor(is_true ? 1 : 0, context.dtype())};
}

// Whether a value is inserted before or after the elements that equal it.
enum class TieSide { kBefore, kAfter };

// NaN goes at the end.
Int InsertionPoint(const Wide* first, Int count, Wide value, TieSide side) {
  if (std::isnan(value)) return count;
  return (side == TieSide::kBefore ? std::lower_bound(first, first + count, value)
                                   : std::upper_bound(first, first + count, value)) -
         first;
}

Shapes ShapeOfSortedSearch(const ShapeContext& context) {
  Shape shape = context.WithRank(1, 2);
  shape[0] = MergeSizes(context.WithRank(0, 2)[0], shape[0], "the numbers of rows");
  return {shape};
}

template <TieSide kSide>
Tensors RunSortedSearch(const KernelContext& context) {
  const Array<Wide> sorted = Load<Wide>(context.inputs[0]);
  const Array<Wide> values = Load<Wide>(context.inputs[1]);
  const Int length = context.inputs[0].shape[1];
  Indices points(values.size());
  for (Int i = 0; i < values.size(); ++i)
    points[i] =
        InsertionPoint(sorted.data() + i / context.shape()[1] * length, length, values[i], kSide);
  return {IndexTensor(context.dtype(), context.shape(), points)};
}

std::vector<Wide> BucketBoundaries(const OpNode& node) {
  const pb::AttrValue* attr = node.Find("boundaries");
  if (attr == nullptr) throw MissingAttr("attr 'boundaries' has no value");
  std::vector<Wide> boundaries(attr->list().f().begin(), attr->list().f().end());
  if (!std::is_sorted(boundaries.begin(), boundaries.end()))
    throw InvalidInput("attr 'boundaries' must be sorted");
  return boundaries;
}

Shapes ShapeOfBucketize(const ShapeContext& context) {
  BucketBoundaries(context.node());
  return {context.shape(0)};
}

Tensors RunBucketize(const KernelContext& context) {
  const std::vector<Wide> boundaries = BucketBoundaries(context.node);
  const Array<Wide> values = Load<Wide>(context.inputs[0]);
  Indices buckets(values.size());
  for (Int i = 0; i < values.size(); ++i)
    buckets[i] =
        InsertionPoint(boundaries.data(), std::ssize(boundaries), values[i], TieSide::kAfter);
  return {IndexTensor(context.dtype(), context.shape(), buckets)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Array Where(const Call& call) {
  const Array& input = call[0];
  RequireNoneComparesAsZero(input);
  Array positions{pb::DT_INT64, {0, input.rank()}};
  ForEachIndex(input.shape, [&](const Index& index) {
    if (input.At(index).value == Number(0)) return;
    ++positions.shape[0];
    for (const std::int64_t position : index) positions.elements.push_back(Position(position));
  });
  return positions;
}

Array ToBool(const Call& call) {
  const Array& input = call[0];
  if (input.rank() > 0) return Filled(pb::DT_BOOL, {}, Boolean(!input.elements.empty()));
  RequireNoneComparesAsZero(input);
  return Filled(pb::DT_BOOL, {}, Boolean(!AreEqualValues(Scalar(input), {})));
}

// Counts the `steps` that are below `value`, and with `counts_equal` also those equal to it. For
// NaN, both 0 and the number of steps are right.
Element StepsPassed(const std::vector<Real>& steps, Real value, bool counts_equal) {
  if (std::isnan(value)) return Either(Position(std::ssize(steps)), Position(0));
  return Position(std::ranges::count_if(
      steps, [&](Real step) { return step < value || (counts_equal && step == value); }));
}

Definition SortedSearch(bool counts_equal) {
  return Single([=](const Call& call) {
    const Array &sorted = call[0], &values = call[1];
    Require(sorted.rank() == 2 && values.rank() == 2 && sorted.shape[0] == values.shape[0],
            "the inputs must be matrices with as many rows");
    RequireNoneComparesAsZero(sorted);
    RequireNoneComparesAsZero(values);
    std::vector<std::vector<Real>> rows(sorted.shape[0]);
    ForEachIndex(sorted.shape, [&](const Index& index) {
      std::vector<Real>& row = rows[index[0]];
      const Real step = sorted.At(index).real();
      if (!(step >= (row.empty() ? -kInfinity : row.back())))
        throw UnspecifiedCall("a row is not sorted");
      row.push_back(step);
    });
    return Build(call.node.Type("out_type", pb::DT_INT32), values.shape, [&](const Index& index) {
      return StepsPassed(rows[index[0]], values.At(index).real(), counts_equal);
    });
  });
}

Array Bucketize(const Call& call) {
  const Array& input = call[0];
  const pb::AttrValue* attr = call.node.Find("boundaries");
  Require(attr != nullptr && std::ranges::is_sorted(attr->list().f()),
          "the boundaries are not sorted");
  const std::vector<Real> steps(attr->list().f().begin(), attr->list().f().end());
  return Build(pb::DT_INT32, input.shape, [&](const Index& index) {
    const Real value = input.At(index).real();
    const Element bucket = StepsPassed(steps, value, true);
    return MayCompareAsZero(value, input.dtype)
               ? Either(bucket, StepsPassed(steps, 0, true), ToleratedDeviation::kSubnormal)
               : bucket;
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void WhereCases(CaseSet& cases) {
  for (const Shape& shape :
       std::vector<Shape>{{kShort}, {3, 4}, {2, 3, 2}, {2, 1, 2, 2, 2}, {0, 2}})
    cases.Add({Data(shape, Fill::kWhole)});
  cases.Add({ComparableEdges(cases, {2, kShort}, WithNan::kYes)});
  cases.Add({Vector({0, -0.0L, judge::kNan})});
  // More nonzero elements than a narrow dtype can count.
  cases.Add({Data({ElementSize(cases.dtype()) == 2 ? kManyOnes : kLong}, Fill::kOnes)});
}

void ToBoolCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{2, 3}, {1}, {0}, {2, 0}}) cases.Add({Data(shape)});
  cases.Add({Vector({0})});
  if (cases.dtype() == pb::DT_STRING) {
    for (const std::string& text : {std::string(), std::string("0"), std::string(1, '\0')})
      cases.Add({Strings({}, {text})});
  } else if (IsStorable(cases.dtype())) {
    for (const judge::Number edge : ComparableEdgeValues(cases.dtype(), WithNan::kYes))
      cases.Add({Values({}, {edge})});
  }
}

void SortedSearchCases(CaseSet& cases) {
  cases.Add({Matrix(5, {0, 3, 3, 3, 7, 1, 2, 3, 4, 5}), Matrix(4, {2, 3, 7, 0, 0, 3, 6, 1})});
  cases.Add({Data({2, 0}), Data({2, 3})});
  cases.Add({Data({2, 1}), Data({2, 0})});
  cases.Add({Data({2, 1}), Data({3, 1})});
  cases.Add({Data({1}), Data({1})});
  if (cases.dtype() == pb::DT_STRING || !IsStorable(cases.dtype())) return;
  std::vector<judge::Number> steps = ComparableEdgeValues(cases.dtype(), WithNan::kNo);
  std::ranges::stable_sort(steps, {}, [](judge::Number step) { return step.real(); });
  const std::vector<judge::Number> values = ComparableEdgeValues(cases.dtype(), WithNan::kYes);
  const Input sorted = Values({1, std::ssize(steps)}, steps);
  cases.Add({sorted, Values({1, std::ssize(values)}, values)});
  cases.Add({sorted, Data({1, kShort}, Fill::kWide)});
  cases.Add({Data({1, kLong}, Fill::kOnes), Matrix(2, {0, 1})});
}

Attr Boundaries(const std::vector<float>& values) {
  pb::AttrValue attr;
  attr.mutable_list()->mutable_f()->Add(values.begin(), values.end());
  return {"boundaries", attr};
}

void BucketizeCases(CaseSet& cases) {
  const std::vector<float> boundaries{-0x1p30F, -2.5F, 0,       0.1F,    1,
                                      1,        100,   0x1p24F, 0x1p30F, 0x1p62F};
  const Attr usual = Boundaries(boundaries);
  for (const Shape& shape : std::vector<Shape>{{3, 19}, {}, {0}}) cases.Add({Data(shape)}, {usual});
  cases.AddElementwise({Data({kShort}, Fill::kWide)}, {usual});
  cases.AddElementwise({EdgeData({kLong})}, {usual});
  // Each boundary and its neighbours in the input's dtype, which may be finer than float.
  const judge::FloatFormat* format = judge::FloatFormatOf(cases.dtype());
  for (const judge::Real boundary : boundaries) {
    const judge::Real middle = format != nullptr ? boundary : std::floor(boundary);
    const judge::Real step = format != nullptr ? format->Ulp(std::abs(boundary)) : 1;
    cases.AddElementwise({Vector({middle - step, middle, middle + step})}, {usual});
  }
  cases.Add({Data({3})}, {Boundaries({})});
  cases.Add({Data({3})}, {Boundaries({2, 1})});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SearchOps() {
  return {
      {"Where", Takes(kData).Gives(kIndices), kNumberOrBool, ShapeOfWhere, RunWhere,
       inputs::WhereCases, Judged(judge::Where)},
      {"ToBool", Takes(kData).Gives(kBoolean), kAnyValue, ShapeOfScalar, RunToBool,
       inputs::ToBoolCases, Judged(judge::ToBool)},
      {"LowerBound", Takes(kData, kData).Gives(kIndices), kOrdered, ShapeOfSortedSearch,
       RunSortedSearch<TieSide::kBefore>, inputs::SortedSearchCases,
       Judged(judge::SortedSearch(false))},
      {"UpperBound", Takes(kData, kData).Gives(kIndices), kOrdered, ShapeOfSortedSearch,
       RunSortedSearch<TieSide::kAfter>, inputs::SortedSearchCases,
       Judged(judge::SortedSearch(true))},
      {"Bucketize", Takes(kData).Gives(kIndices), kAnyReal, ShapeOfBucketize, RunBucketize,
       inputs::BucketizeCases, Judged(judge::Bucketize)},
  };
}

}  // namespace opcompat::kernels
