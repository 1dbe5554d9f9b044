#include "kernels/inputs/limit_rows.h"
#include "kernels/judge/folds.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

Shapes ShapeOfScan(const ShapeContext& context) {
  const MaybeShape input = context.WithRankAtLeast(0, 1);
  const std::optional<Int> axis = context.ScalarConstant(1);
  if (input && axis) NormalizeAxis(*axis, RankOf(*input));
  return {input};
}

template <typename T, typename Combine>
Tensor Scanned(const KernelContext& context, T identity, const Combine& combine) {
  const Tensor& input = context.inputs[0];
  if (input.size() == 0) return input;
  const int axis = NormalizeAxis(IndicesIn(context.inputs[1])[0], input.rank());
  const Int length = input.shape[axis], stride = ProductOf(Tail(input.shape, axis + 1));
  const bool exclusive = context.node.Bool("exclusive"), reverse = context.node.Bool("reverse");
  Array<T> values = Load<T>(input);
  for (Int line = 0; line < values.size() / length; ++line) {
    T* const first = values.data() + line / stride * stride * length + line % stride;
    T total = identity;
    for (Int step = 0; step < length; ++step) {
      T& value = first[(reverse ? length - 1 - step : step) * stride];
      const T before = std::exchange(total, combine(total, value));
      value = exclusive ? before : total;
    }
  }
  return Store(values, input.dtype, input.shape);
}

template <typename Combine, int kIdentity>
Tensors RunArithmeticScan(const KernelContext& context) {
  return {Dispatch(Types<Unsigned, Wide, WideComplex>{}, context.dtype(),
                   [&]<typename T>(T) { return Scanned(context, T(kIdentity), Combine()); })};
}

Wide LogAddExp(Wide a, Wide b) {
  if (std::isnan(a) || std::isnan(b)) return a + b;
  const Wide larger = std::max(a, b);
  return std::isinf(larger) ? larger : larger + std::log1p(std::exp(-std::abs(a - b)));
}

Tensors RunCumulativeLogsumexp(const KernelContext& context) {
  return {Scanned(context, -std::numeric_limits<Wide>::infinity(), LogAddExp)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The logarithm of a sum of exponentials, which are kept relative to the largest.
class RunningLogSum {
 public:
  explicit RunningLogSum(pb::DataType dtype) : dtype_(dtype) {}

  void Add(Number term) {
    const Real x = term.real();
    ++count_;
    if (x > largest_) {
      sum_ *= std::exp(largest_ - x);
      largest_ = x;
    }
    sum_ += x == largest_ ? 1 : std::exp(x - largest_);
  }

  Element Result() const {
    const Real value = largest_ + std::log(sum_);
    // TensorFlow's docs let the lowest finite value stand for the logarithm of zero.
    if (value == -kInfinity) return Either(Exactly(value), Exactly(FiniteLimitOf(dtype_, -1)));
    // A relative error of the sum is an absolute error of its logarithm.
    return {value, Bound::kApproximate, RoundingsOfTerms(count_, dtype_), 1 + std::abs(value)};
  }

 private:
  pb::DataType dtype_;
  std::int64_t count_ = 0;
  Real largest_ = -kInfinity, sum_ = 0;
};

template <typename Running>
Array Scan(const Call& call) {
  const Array& input = call[0];
  const std::int64_t axis = Axis(IntegerScalar(call[1]), input.rank());
  const bool exclusive = call.node.Bool("exclusive", false);
  Array output = input;
  for (Index& line : OffsetsAlongAxis(input.shape, axis)) {
    if (call.node.Bool("reverse", false)) std::ranges::reverse(line);
    Running running(input.dtype);
    for (const std::int64_t offset : line) {
      if (!exclusive) running.Add(input.elements[offset].value);
      output.elements[offset] = running.Result();
      if (exclusive) running.Add(input.elements[offset].value);
    }
  }
  return output;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void AddScans(CaseSet& cases, Fill fill) {
  for (const bool exclusive : {false, true}) {
    for (const bool reverse : {false, true}) {
      const Attrs attrs{{"exclusive", exclusive}, {"reverse", reverse}};
      cases.Add({Data({5}, fill), Scalar(0)}, attrs);
      cases.Add({Data({3, 19}, fill), Scalar(0)}, attrs);
      cases.Add({Data({2, 3, 2}, fill), Scalar(-2)}, attrs);
      cases.Add({Data({2, 9}, Fill::kWhole), Scalar(1)}, attrs);
    }
  }
  cases.Add({Data({kShort}, fill), Scalar(-1)});
  cases.Add({Data({19, 2}, Fill::kWide), Scalar(1)});
  cases.Add({Data({2, 19}, Fill::kEdges), Scalar(0)});
  for (const Input& rows : RowsOfLimits(cases)) {
    cases.Add({rows, Scalar(1)});
    cases.Add({RowsAsColumns(rows), Scalar(0)}, {{"exclusive", true}, {"reverse", true}});
  }
  cases.Add({Data({0, 3}), Scalar(0)});
  cases.Add({Data({0, 3}), Scalar(1)});
  cases.Add({Data({2, 3}), Scalar(2)});
  cases.Add({Data({}), Scalar(0)});
}

void SummingScanCases(CaseSet& cases) {
  AddScans(cases, Fill::kOrdinary);
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Constant({count}, term), Scalar(0)}};
  });
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Constant({count, 2}, term), Scalar(0)}, {{"reverse", true}}};
  });
}

void CumprodCases(CaseSet& cases) { AddScans(cases, Fill::kNearOne); }

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ScanOps() {
  const ArgRoles args = Takes(kData, kIndices).Gives(kData);
  return {
      {"Cumsum", args, kArithmetic, ShapeOfScan, RunArithmeticScan<std::plus<>, 0>,
       inputs::SummingScanCases, Judged(judge::Scan<judge::RunningTotal>)},
      {"Cumprod", args, kArithmetic, ShapeOfScan, RunArithmeticScan<std::multiplies<>, 1>,
       inputs::CumprodCases, Judged(judge::Scan<judge::RunningProduct>)},
      {"CumulativeLogsumexp", args, kRealFloat, ShapeOfScan, RunCumulativeLogsumexp,
       inputs::SummingScanCases, Judged(judge::Scan<judge::RunningLogSum>)},
  };
}

}  // namespace opcompat::kernels
