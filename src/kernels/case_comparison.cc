#include "kernels/case_comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "base/text.h"
#include "kernels/core/arrays.h"
#include "kernels/kernels.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"

namespace opcompat {
namespace kernels {
namespace {

constexpr Wide kNoMatch = std::numeric_limits<Wide>::infinity();

Wide UlpAt(Wide size, pb::DataType dtype) {
  int least_exponent = std::numeric_limits<float>::min_exponent;
  if (dtype == pb::DT_HALF) least_exponent = std::numeric_limits<Eigen::half>::min_exponent;
  if (RealDtype(dtype) == pb::DT_DOUBLE) least_exponent = std::numeric_limits<double>::min_exponent;
  const int exponent = size == 0 ? least_exponent : std::max(std::ilogb(size) + 1, least_exponent);
  return std::ldexp(1.0L, exponent - SignificantBits(dtype));
}

Wide PartDistance(Wide got, Wide want) {
  if (got == want || (std::isnan(got) && std::isnan(want))) return 0;
  return std::isfinite(got) && std::isfinite(want) ? std::abs(got - want) : kNoMatch;
}

Wide FiniteSize(WideComplex z) {
  const auto finite = [](Wide part) { return std::isfinite(part) ? part : 0; };
  return std::hypot(finite(z.real()), finite(z.imag()));
}

// The error of each element in ULP. It is 0 or kNoMatch in a dtype that must be exact.
Array<Wide> ErrorsInUlp(const Tensor& got, const Tensor& want, bool scales_by_largest) {
  Array<Wide> errors(want.size());
  if (want.dtype == pb::DT_STRING) {
    for (Int i = 0; i < errors.size(); ++i)
      errors[i] = got.strings[i] == want.strings[i] ? 0 : kNoMatch;
    return errors;
  }
  if (ComputesIn<Unsigned>(want.dtype)) {
    return (Load<Unsigned>(got) == Load<Unsigned>(want))
        .select(Array<Wide>::Zero(want.size()), kNoMatch);
  }
  const Array<WideComplex> a = Load<WideComplex>(got);
  const Array<WideComplex> b = Load<WideComplex>(want);
  const Array<Wide> sizes = b.unaryExpr(&FiniteSize);
  const Wide largest = scales_by_largest && sizes.size() > 0 ? sizes.maxCoeff() : 0;
  for (Int i = 0; i < errors.size(); ++i) {
    const Wide distance =
        std::hypot(PartDistance(a[i].real(), b[i].real()), PartDistance(a[i].imag(), b[i].imag()));
    const bool is_exact = KindOf(want.dtype) == DtypeKind::kFloat8;
    errors[i] = is_exact && distance > 0
                    ? kNoMatch
                    : distance / UlpAt(std::max(sizes[i], largest), want.dtype);
  }
  return errors;
}

std::string DescribeElement(const Tensor& tensor, Int index) {
  if (tensor.dtype == pb::DT_STRING) return Quoted(Abbreviate(tensor.strings[index], 60));
  if (ComputesIn<Int>(tensor.dtype)) return std::to_string(Load<Int>(tensor)[index]);
  if (ComputesIn<Unsigned>(tensor.dtype)) return std::to_string(Load<Unsigned>(tensor)[index]);
  const Complex z = Load<Complex>(tensor)[index];
  const int digits = RealDtype(tensor.dtype) == pb::DT_DOUBLE ? 17 : 9;
  if (KindOf(tensor.dtype) != DtypeKind::kComplex) return fmt::format("{:.{}g}", z.real(), digits);
  return fmt::format("{:.{}g}{:+.{}g}i", z.real(), digits, z.imag(), digits);
}

// Raises `max_ulp` to the largest finite error.
std::optional<std::string> FindMismatch(std::string_view family, const Tensor& got,
                                        const Tensor& want, double& max_ulp) {
  if (got.dtype != want.dtype || got.shape != want.shape) {
    return fmt::format(": got {} {}, want {} {}", DtypeShortName(got.dtype),
                       DescribeShape(got.shape), DtypeShortName(want.dtype),
                       DescribeShape(want.shape));
  }
  got.CheckWellFormed();
  static const std::set<std::string_view> kSumming{"matmul", "reduction", "segment",
                                                   "nn",     "image",     "linalg"};
  const int tolerance = ElementSize(want.dtype) == 2 ? 2 : (family == "special" ? 64 : 16);
  const Array<Wide> errors = ErrorsInUlp(got, want, kSumming.contains(family));
  std::optional<std::string> mismatch;
  for (Int i = 0; i < errors.size(); ++i) {
    const auto error = static_cast<double>(errors[i]);
    if (std::isfinite(error)) max_ulp = std::max(max_ulp, error);
    if (error <= tolerance || mismatch) continue;
    mismatch = fmt::format(", element {}: got {}, want {}", i, DescribeElement(got, i),
                           DescribeElement(want, i));
    if (std::isfinite(error))
      *mismatch += fmt::format(" ({:.3g} ULP; the bound is {})", error, tolerance);
  }
  return mismatch;
}

}  // namespace
}  // namespace kernels

CaseComparison CompareWithRecorded(std::string_view op, const std::vector<Tensor>& got,
                                   const std::vector<Tensor>& want) {
  if (got.size() != want.size()) {
    return {.mismatch = fmt::format("got {}, want {}", Count(got.size(), "output"), want.size())};
  }
  CaseComparison comparison;
  for (std::size_t i = 0; i < want.size(); ++i) {
    const auto mismatch =
        kernels::FindMismatch(KernelFamily(op), got[i], want[i], comparison.max_ulp);
    if (mismatch && !comparison.mismatch)
      comparison.mismatch = fmt::format("output {}{}", i, *mismatch);
  }
  return comparison;
}

}  // namespace opcompat
