#include "kernels/core/arrays.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "kernels/core/float8.h"
#include "kernels/core/integers.h"
#include "registry/dtype_table.h"

namespace opcompat::kernels {
namespace {

// A float8 is decoded from its layout. Any wider float needs a C++ type of its own.
static_assert(std::ranges::count_if(kDtypeTable,
                                    [](const DtypeRow& row) {
                                      return row.format.kind == DtypeKind::kFloat ||
                                             row.format.kind == DtypeKind::kComplex;
                                    }) == 6,
              "give the new dtype a case in LoadFloating and in StoreArray");

template <typename T>
auto RealPart(const T& value) {
  if constexpr (kIsComplex<T>) {
    return value.real();
  } else {
    return value;
  }
}

template <typename To, typename From>
To Converted(const From& value) {
  if constexpr (!kIsComplex<To>) {
    return static_cast<To>(RealPart(value));
  } else if constexpr (kIsComplex<From>) {
    return To(value);
  } else {
    return To(static_cast<typename To::value_type>(value));
  }
}

// Rounds to a float whose last bit is set if anything was lost. Rounding that again to a narrower
// format gives what one rounding would.
template <typename T>
float RoundToOdd(const T& number) {
  const auto value = static_cast<Wide>(RealPart(number));
  const auto nearest = static_cast<float>(value);
  if (nearest == value || !std::isfinite(nearest)) return nearest;
  const std::uint32_t overshoot = std::abs(nearest) > std::abs(value) ? 1 : 0;
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(nearest) - overshoot) | 1);
}

template <typename T>
Unsigned IntegerBits(const T& number, IntegerFormat format) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<Unsigned>(number);
  } else {
    const Wide value = RealPart(number);
    if (std::isnan(value)) return 0;
    if (value >= static_cast<Wide>(HighestOf(format))) return HighestOf(format);
    if (value <= static_cast<Wide>(LowestOf(format))) return LowestOf(format);
    return value < 0 ? static_cast<Unsigned>(static_cast<Int>(value))
                     : static_cast<Unsigned>(value);
  }
}

// `read` gives the element at an index.
template <typename T, typename Read>
Array<T> ReadEach(const Tensor& tensor, const Read& read) {
  Array<T> values(tensor.size());
  T* const out = values.data();
  for (Int i = 0, count = values.size(); i < count; ++i) out[i] = Converted<T>(read(i));
  return values;
}

template <typename T, typename Stored, typename Via = Stored>
Array<T> ReadStored(const Tensor& tensor) {
  return ReadEach<T>(tensor, [&](Int i) { return static_cast<Via>(tensor.Get<Stored>(i)); });
}

template <typename T>
Array<T> LoadFloating(const Tensor& tensor) {
  switch (tensor.dtype) {
    case pb::DT_HALF:
      return ReadStored<T, Eigen::half, float>(tensor);
    case pb::DT_BFLOAT16:
      return ReadStored<T, Eigen::bfloat16, float>(tensor);
    case pb::DT_FLOAT:
      return ReadStored<T, float>(tensor);
    case pb::DT_DOUBLE:
      return ReadStored<T, double>(tensor);
    case pb::DT_COMPLEX64:
      return ReadStored<T, std::complex<float>>(tensor);
    case pb::DT_COMPLEX128:
      return ReadStored<T, Complex>(tensor);
    default:
      const Float8Format format(tensor.dtype);
      return ReadEach<T>(tensor, [&](Int i) { return format.Decode(tensor.bytes[i]); });
  }
}

Tensor ExtremeValue(pb::DataType dtype, Wide sign) {
  if (dtype == pb::DT_BOOL) return ScalarTensor(sign > 0 ? 1 : 0, dtype);
  const bool is_float8 = KindOf(dtype) == DtypeKind::kFloat8;
  const float highest =
      is_float8 ? Float8Format(dtype).Highest() : std::numeric_limits<float>::infinity();
  return ScalarTensor(sign * highest, dtype);
}

}  // namespace

template <typename T>
Array<T> Load(const Tensor& tensor) {
  if (tensor.dtype == pb::DT_BOOL) return ReadStored<T, std::uint8_t, bool>(tensor);
  const auto format = IntegerFormatOf(tensor.dtype);
  if (!format) return LoadFloating<T>(tensor);
  const auto bits = [&](Int i) { return IntegerAt(tensor, *format, i); };
  if (!format->is_signed) return ReadEach<T>(tensor, bits);
  return ReadEach<T>(tensor, [&](Int i) { return static_cast<Int>(bits(i)); });
}

template <typename T>
Tensor StoreArray(const Array<T>& values, pb::DataType dtype, Shape shape) {
  Tensor tensor = Tensor::Zeros(dtype, std::move(shape));
  const T* const in = values.data();
  const Int count = values.size();
  const auto write_each = [&](const auto& convert) {
    for (Int i = 0; i < count; ++i) tensor.Set(i, convert(in[i]));
  };
  if (const auto format = IntegerFormatOf(dtype)) {
    for (Int i = 0; i < count; ++i) SetIntegerAt(tensor, *format, i, IntegerBits(in[i], *format));
  } else if (dtype == pb::DT_BOOL) {
    write_each(Converted<bool, T>);
  } else if (dtype == pb::DT_HALF) {
    write_each([](const T& value) { return Eigen::half(RoundToOdd(value)); });
  } else if (dtype == pb::DT_BFLOAT16) {
    write_each([](const T& value) { return Eigen::bfloat16(RoundToOdd(value)); });
  } else if (dtype == pb::DT_FLOAT) {
    write_each(Converted<float, T>);
  } else if (dtype == pb::DT_DOUBLE) {
    write_each(Converted<double, T>);
  } else if (dtype == pb::DT_COMPLEX64) {
    write_each(Converted<std::complex<float>, T>);
  } else if (dtype == pb::DT_COMPLEX128) {
    write_each(Converted<Complex, T>);
  } else {
    const Float8Format float8(dtype);
    write_each([&](const T& value) { return float8.Encode(RoundToOdd(value)); });
  }
  return tensor;
}

template Array<bool> Load(const Tensor&);
template Array<Int> Load(const Tensor&);
template Array<Unsigned> Load(const Tensor&);
template Array<float> Load(const Tensor&);
template Array<double> Load(const Tensor&);
template Array<Wide> Load(const Tensor&);
template Array<Complex> Load(const Tensor&);
template Array<WideComplex> Load(const Tensor&);
template Tensor StoreArray(const Array<bool>&, pb::DataType, Shape);
template Tensor StoreArray(const Array<Int>&, pb::DataType, Shape);
template Tensor StoreArray(const Array<Unsigned>&, pb::DataType, Shape);
template Tensor StoreArray(const Array<float>&, pb::DataType, Shape);
template Tensor StoreArray(const Array<double>&, pb::DataType, Shape);
template Tensor StoreArray(const Array<Wide>&, pb::DataType, Shape);
template Tensor StoreArray(const Array<Complex>&, pb::DataType, Shape);
template Tensor StoreArray(const Array<WideComplex>&, pb::DataType, Shape);

Tensor ScalarTensor(Wide value, pb::DataType dtype) {
  return Store(Array<Wide>::Constant(1, value), dtype, {});
}

Tensor LowestValue(pb::DataType dtype) { return ExtremeValue(dtype, -1); }

Tensor HighestValue(pb::DataType dtype) { return ExtremeValue(dtype, 1); }

int SignificantBits(pb::DataType dtype) {
  const std::optional<FloatLayout> layout = FloatLayoutOf(dtype);
  return layout ? layout->fraction_bits + 1 : 0;
}

}  // namespace opcompat::kernels
