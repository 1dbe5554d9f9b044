// Discrete Fourier transforms over the last one, two or three axes.

#include <array>
#include <numbers>
#include <unsupported/Eigen/FFT>

#include "kernels/op_family.h"

namespace opcompat {
namespace {

struct FourierTransform {
  int rank;
  bool is_inverse;
  // If so, the signal is real, and the last axis of the spectrum holds only the frequencies from 0
  // to half the length. The second input gives the signal's shape, which crops or pads the first.
  bool is_real;

  constexpr bool TakesHalf() const { return is_real && is_inverse; }
  constexpr bool GivesHalf() const { return is_real && !is_inverse; }
};

}  // namespace
}  // namespace opcompat

namespace opcompat::kernels {
namespace {

Int HalfSpectrumSize(Int length) { return length > 0 ? length / 2 + 1 : length; }

Shapes ShapeOfTransform(const ShapeContext& context, FourierTransform transform) {
  const MaybeShape input = context.WithRankAtLeast(0, transform.rank);
  if (!transform.is_real) return {input};
  Shape sizes = *MergeShapes(context.ShapeConstant(1), UnknownDims(transform.rank),
                             "fft_length and the shape of one signal");
  if (transform.GivesHalf()) sizes.back() = HalfSpectrumSize(sizes.back());
  return {input ? Chain(Head(*input, RankOf(*input) - transform.rank), sizes) : input};
}

// One axis of a tensor, before and after a transform of `length` values along it.
struct AxisTransform {
  Int lines_before, lines_after;
  Int input_size, length, output_size;
  bool is_inverse, takes_half;
};

Array<WideComplex> TransformAxis(const Array<WideComplex>& input, const AxisTransform& axis) {
  Eigen::FFT<Wide> fft;
  fft.SetFlag(Eigen::FFT<Wide>::Unscaled);
  const Int length = axis.length, stride = axis.lines_after;
  const Int used = axis.takes_half ? HalfSpectrumSize(length) : length;
  const Wide divisor = axis.is_inverse ? static_cast<Wide>(length) : 1;
  Array<WideComplex> output(NumElements({axis.lines_before, axis.output_size, stride}));
  std::vector<WideComplex> line(NumElements({length})), result(line.size());
  for (Int n = 0; n < axis.lines_before * stride; ++n) {
    const Int outer = n / stride, inner = n % stride;
    for (Int i = 0; i < std::min(used, axis.input_size); ++i) {
      line[i] = input[(outer * axis.input_size + i) * stride + inner];
    }
    for (Int i = used; i < length; ++i) line[i] = std::conj(line[length - i]);
    // Eigen cannot transform a single value.
    if (length == 1) {
      result = line;
    } else if (axis.is_inverse) {
      fft.inv(result.data(), line.data(), length);
    } else {
      fft.fwd(result.data(), line.data(), length);
    }
    for (Int i = 0; i < axis.output_size; ++i) {
      output[(outer * axis.output_size + i) * stride + inner] = result[i] / divisor;
    }
  }
  return output;
}

Tensors RunTransform(const KernelContext& context, FourierTransform transform) {
  if (NumElements(context.shape()) == 0) return {Tensor::Zeros(context.dtype(), context.shape())};
  const Shape& from = context.inputs[0].shape;
  const int first = RankOf(from) - transform.rank;
  const Indices lengths = transform.is_real ? IndicesIn(context.inputs[1]) : Tail(from, first);
  Array<WideComplex> values = Load<WideComplex>(context.inputs[0]);
  for (int axis = first; axis < RankOf(from); ++axis) {
    values =
        TransformAxis(values, {.lines_before = NumElements(Head(context.shape(), axis)),
                               .lines_after = NumElements(Tail(from, axis + 1)),
                               .input_size = from[axis],
                               .length = lengths[axis - first],
                               .output_size = context.shape()[axis],
                               .is_inverse = transform.is_inverse,
                               .takes_half = transform.TakesHalf() && axis + 1 == RankOf(from)});
  }
  return {Store(values, context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The plain sum takes time in the square of a signal's size.
constexpr std::int64_t kLargestSignal = 4096;

// The terms of one signal's sums, by their index padded to three axes.
struct FourierTerm {
  std::array<std::int64_t, 3> index{};
  Number value{};
};

// A term of a half spectrum also stands for its mirror image, which adds the same real part.
std::vector<FourierTerm> TermsOf(const Array& input, const Index& signal, const Shape& lengths,
                                 FourierTransform transform) {
  std::vector<FourierTerm> terms;
  ForEachIndex(lengths, [&](const Index& index) {
    const Index at = Joined(signal, index);
    const std::int64_t twice = 2 * index.back();
    if (!IsInside(at, input.shape) || (transform.TakesHalf() && twice > lengths.back())) return;
    const bool has_mirror = transform.TakesHalf() && twice > 0 && twice < lengths.back();
    FourierTerm& term = terms.emplace_back();
    std::ranges::copy(index, term.index.begin());
    term.value = input.At(at).value * (has_mirror ? 2.0L : 1.0L);
  });
  return terms;
}

// `roots` has all the roots of unity whose order is the signal's size.
Number FourierSum(const std::vector<FourierTerm>& terms, const Index& frequency,
                  const Shape& lengths, const std::vector<Number>& roots) {
  const std::int64_t size = std::ssize(roots);
  std::array<std::int64_t, 3> steps{};
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    steps[axis] = frequency[axis] * (size / lengths[axis]);
  }
  Number sum = 0;
  for (const FourierTerm& term : terms) {
    const auto& [i, j, k] = term.index;
    sum += term.value * roots[(i * steps[0] + j * steps[1] + k * steps[2]) % size];
  }
  return sum;
}

// Each stage of a fast transform rounds a few times, and each term passes through every stage.
Element BoundOfSums(const OpNode& node, const std::vector<FourierTerm>& terms, Real size,
                    Real divisor) {
  if (!terms.empty() && std::isnan(terms[0].value.real())) return {.bound = Bound::kByLaw};
  const FloatFormat& format = CoarserFormatOf(node);
  Real magnitudes = 0;
  for (const FourierTerm& term : terms) magnitudes += Magnitude(term.value);
  if (!format.IsInRange(magnitudes)) return Unspecified();
  const Real coarseness = format.epsilon() / FloatFormatOf(node.OutputDtypes()[0])->epsilon();
  return {.bound = Bound::kCorrectlyRounded,
          .roundings = 2 * (1 + std::log2(size)) * coarseness,
          .size = magnitudes / divisor,
          .is_sum = true};
}

Array Transformed(const Call& call, FourierTransform transform) {
  const Array& input = call[0];
  const Shape batch = Part(input.shape, 0, input.rank() - transform.rank);
  const Shape lengths =
      transform.is_real ? IntegerVector(call[1]) : From(input.shape, std::ssize(batch));
  Require(std::ssize(lengths) == transform.rank, "each axis needs one length");
  const std::int64_t size = NumElements(lengths);
  if (size > kLargestSignal) throw UnspecifiedCall("the signal is too long to judge");
  Shape sizes = lengths;
  if (transform.GivesHalf() && sizes.back() > 0) sizes.back() = sizes.back() / 2 + 1;

  const auto count = static_cast<Real>(size);
  const Real divisor = transform.is_inverse ? count : 1;
  const Real turn = (transform.is_inverse ? 2 : -2) * std::numbers::pi_v<Real>;
  std::vector<Number> roots(size);
  for (std::int64_t n = 0; n < size; ++n)
    roots[n] = std::polar(1.0L, turn * static_cast<Real>(n) / count);

  Array output{call.node.OutputDtypes().at(0), Joined(batch, sizes)};
  ForEachIndex(batch, [&](const Index& signal) {
    const std::vector<FourierTerm> terms = TermsOf(input, signal, lengths, transform);
    const Element bound = BoundOfSums(call.node, terms, count, divisor);
    ForEachIndex(sizes, [&](const Index& frequency) {
      const Number sum = FourierSum(terms, frequency, lengths, roots) / divisor;
      output.elements.push_back(bound);
      output.elements.back().value = transform.TakesHalf() ? sum.real() : sum;
    });
  });
  return output;
}

// The first value of a signal is added to every result as it is. If it is NaN, so is the real part
// of each result, while the imaginary part depends on the algorithm.
void RequireNanSpreads(const Call& call, const Array& output, FourierTransform transform) {
  if (call[0].elements.empty()) return;
  ForEachIndex(output.shape, [&](const Index& index) {
    Index first = index;
    std::fill(first.end() - transform.rank, first.end(), 0);
    if (std::isnan(call[0].At(first).real()) && !std::isnan(output.At(index).real())) {
      throw LawBroken("a sum with a NaN term is not NaN");
    }
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Lengths of each kind that a fast transform treats apart: 1, powers of two, products of small
// primes, and primes that are too large for a butterfly of their own.
std::vector<Shape> SignalShapes(int rank) {
  if (rank == 1) return {{8}, {1}, {2}, {3}, {6}, {7}, {30}, {kShort}, {128}, {131}};
  if (rank == 2) return {{4, 6}, {1, 1}, {5, 1}, {1, 4}, {3, 5}, {16, 8}, {17, 2}, {2, 19}};
  return {{2, 3, 4}, {1, 1, 1}, {3, 1, 5}, {5, 2, 1}, {4, 4, 8}, {2, 7, 3}};
}

void TransformCases(CaseSet& cases, FourierTransform transform) {
  const auto add = [&](Input input, const Shape& lengths) {
    std::vector<Input> operands{std::move(input)};
    if (transform.is_real) {
      std::vector<judge::Number> values(lengths.size());
      std::ranges::transform(lengths, values.begin(),
                             [](auto n) { return static_cast<judge::Real>(n); });
      operands.push_back(VectorOf(values));
    }
    cases.Add(operands);
  };
  const auto stored = [&](const Shape& batch, Shape lengths) {
    if (transform.TakesHalf()) lengths.back() = lengths.back() / 2 + 1;
    return judge::Joined(batch, lengths);
  };
  const Shape usual = SignalShapes(transform.rank).front();
  add(Data(stored({2, 3}, usual)), usual);
  for (const Shape& lengths : SignalShapes(transform.rank)) add(Data(stored({}, lengths)), lengths);
  // Kernels transform several short signals at once, in the lanes of a vector.
  const Shape tiny(transform.rank, 2);
  add(Data(stored({19}, tiny), Fill::kWhole), tiny);
  for (int axis = 0; axis < transform.rank; ++axis) {
    const Shape lengths = judge::Replaced(Shape(transform.rank, 1), axis, kLong / transform.rank);
    add(Constant(stored({}, lengths), kInexactTerm), lengths);
  }
  for (const judge::Real scale : ExtremeScales(cases)) {
    add(ScaledBy(RandomRealOrComplex(cases, stored({1}, usual)), scale), usual);
  }
  add(WithLeadingNan(RandomRealOrComplex(cases, stored({2}, usual))), usual);
  add(Data(stored({0}, usual)), usual);
  add(Data(Shape(transform.rank - 1, 4)), usual);
  if (transform.is_real) {
    for (const std::int64_t length : {4, 5}) {
      const Shape lengths(transform.rank, length);
      for (const std::int64_t size : {6, 2})
        add(Data(judge::Joined({2}, Shape(transform.rank, size))), lengths);
    }
    add(Data(stored({}, usual)), judge::Joined(usual, {2}));
    add(Data(stored({}, usual)), judge::Replaced(usual, 0, -2));
    add(Data(Shape(transform.rank, 0)), usual);
  }
  const Shape empty = judge::Replaced(usual, 0, 0);
  add(Data(transform.is_real ? stored({}, usual) : empty), empty);
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {
namespace {

OpSpec TransformOp(std::string_view name, FourierTransform transform, ShapeFunction infer,
                   KernelFunction run) {
  ArgRoles args = Takes(kData).Gives(kData);
  if (transform.GivesHalf()) args = Takes(kFloating, kIndices).Gives(kData);
  if (transform.TakesHalf()) args = Takes(kData, kIndices).Gives(kFloating);
  return {name,
          args,
          Domain{kComplexes, 0, "complex spectra"},
          infer,
          run,
          [=](inputs::CaseSet& cases) { inputs::TransformCases(cases, transform); },
          Judged([=](const judge::Call& call) { return judge::Transformed(call, transform); },
                 [=](const judge::Call& call, const judge::Arrays& outputs) {
                   judge::RequireNanSpreads(call, outputs[0], transform);
                 })};
}

template <FourierTransform kTransform>
OpSpec TransformOp(std::string_view name) {
  return TransformOp(
      name, kTransform,
      [](const ShapeContext& context) { return ShapeOfTransform(context, kTransform); },
      [](const KernelContext& context) { return RunTransform(context, kTransform); });
}

constexpr FourierTransform Forward(int rank) { return {rank, false, false}; }
constexpr FourierTransform Inverse(int rank) { return {rank, true, false}; }
constexpr FourierTransform FromReal(int rank) { return {rank, false, true}; }
constexpr FourierTransform ToReal(int rank) { return {rank, true, true}; }

}  // namespace

OpSpecs FourierOps() {
  return {
      TransformOp<Forward(1)>("FFT"),     TransformOp<Forward(2)>("FFT2D"),
      TransformOp<Forward(3)>("FFT3D"),   TransformOp<Inverse(1)>("IFFT"),
      TransformOp<Inverse(2)>("IFFT2D"),  TransformOp<Inverse(3)>("IFFT3D"),
      TransformOp<FromReal(1)>("RFFT"),   TransformOp<FromReal(2)>("RFFT2D"),
      TransformOp<FromReal(3)>("RFFT3D"), TransformOp<ToReal(1)>("IRFFT"),
      TransformOp<ToReal(2)>("IRFFT2D"),  TransformOp<ToReal(3)>("IRFFT3D"),
  };
}

}  // namespace opcompat::kernels
