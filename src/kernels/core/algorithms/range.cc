#include "kernels/core/algorithms/range.h"

#include <cmath>
#include <limits>

#include "kernels/core/arrays.h"

namespace opcompat::kernels {
namespace {

// Every int64, uint64 and double is exact in a Wide.
Wide ScalarIn(const Tensor& tensor) { return Load<Wide>(tensor)[0]; }

// TensorFlow counts the steps in the dtype: in float, 0.3 / 0.1 is 3 and not a little more.
Wide RoundedTo(pb::DataType dtype, Wide value) {
  const Wide rounded = ScalarIn(ScalarTensor(value, dtype));
  return std::isinf(rounded) || rounded == 0 ? value : rounded;
}

}  // namespace

Int RangeLength(const Tensor& start, const Tensor& limit, const Tensor& delta) {
  const Wide distance = ScalarIn(limit) - ScalarIn(start);
  const Wide step = ScalarIn(delta);
  if (step == 0) throw InvalidInput("the step of a range cannot be 0");
  if (!(step > 0 ? distance >= 0 : distance <= 0)) {
    throw InvalidInput("the step of a range must lead from its start to its limit");
  }
  // A constant that was typed as a whole number may stand among floats.
  const pb::DataType dtype = IsPlainInteger(delta.dtype) ? limit.dtype : delta.dtype;
  const Wide length =
      std::ceil(IsPlainInteger(dtype) ? distance / step
                                      : RoundedTo(dtype, RoundedTo(dtype, distance) / step));
  if (!(length < static_cast<Wide>(std::numeric_limits<Int>::max()))) {
    throw InvalidInput("the length of the range overflows 64 bits");
  }
  return static_cast<Int>(length);
}

Tensor RangeValues(const Tensor& start, const Tensor& delta, Int length) {
  return Dispatch(Types<Unsigned, Wide>{}, start.dtype, [&]<typename T>(T) {
    const T first = Load<T>(start)[0];
    const T step = Load<T>(delta)[0];
    const auto element = [&](Eigen::Index i) { return first + static_cast<T>(i) * step; };
    return Store(Array<T>::NullaryExpr(NumElements({length}), element), start.dtype, {length});
  });
}

}  // namespace opcompat::kernels
