#include "kernels/core/algorithms/matrix_product.h"

#include "kernels/core/arrays.h"

namespace opcompat::kernels {
namespace {

template <typename T>
Array<T> LoadOperand(const Tensor& tensor, bool conjugate) {
  Array<T> values = Load<T>(tensor);
  if constexpr (kIsComplex<T>) {
    if (conjugate) values.imag() = -values.imag();
  }
  return values;
}

}  // namespace

Tensor MatrixProducts(const Tensor& a, const Tensor& b, pb::DataType dtype, bool conjugate_a,
                      bool conjugate_b) {
  const Int m = a.shape[1];
  const Int k = a.shape[2];
  const Int n = b.shape[2];
  const Shape shape{a.shape[0], m, n};
  return Dispatch(SumTypes{}, a.dtype, [&]<typename T>(T) {
    using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const Array<T> left = LoadOperand<T>(a, conjugate_a);
    const Array<T> right = LoadOperand<T>(b, conjugate_b);
    Array<T> products = Array<T>::Zero(NumElements(shape));
    // Eigen would do arithmetic on the null pointer of an empty operand.
    for (Int i = 0; k > 0 && i < shape[0]; ++i) {
      const Eigen::Map<const Matrix> x(left.data() + i * m * k, m, k);
      const Eigen::Map<const Matrix> y(right.data() + i * k * n, k, n);
      // Use lazyProduct, because Eigen's blocked product multiplies the result by 1, which turns a
      // complex infinity into NaN.
      Eigen::Map<Matrix>(products.data() + i * m * n, m, n) = x.lazyProduct(y);
    }
    return Store(products, dtype, shape);
  });
}

}  // namespace opcompat::kernels
