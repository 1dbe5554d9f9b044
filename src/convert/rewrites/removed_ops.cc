#include "base/text.h"
#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

Values NormalizeByArithmetic(const OldNode& n, NodeBuilder& b) {
  const Value epsilon = b.Scalar(n.in(0).dtype, n.Float("variance_epsilon"));
  Value factor = b.Add("Rsqrt", {b.Add("Add", {n.in(2), epsilon})});
  if (n.Bool("scale_after_normalization")) factor = b.Add("Mul", {factor, n.in(4)});
  const Value centred = b.Add("Sub", {n.in(0), n.in(1)});
  return {b.Add("Add", {b.Add("Mul", {centred, factor}), n.in(3)})};
}

// The old op gives the eigenvalues as one more row above the eigenvectors.
Values StackEigenvaluesOnVectors(const OldNode& n, NodeBuilder& b) {
  const Values parts = b.AddAll("SelfAdjointEigV2", n.inputs());
  return {Joined(b, {b.Add("ExpandDims", {parts[0], b.Int(-2)}), parts[1]}, -2)};
}

Values AdjustContrastAndClip(const OldNode& n, NodeBuilder& b) {
  const Value adjusted = b.Add("AdjustContrastv2", {CastTo(b, n.in(0), pb::DT_FLOAT), n.in(1)});
  return {b.Add("Maximum", {b.Add("Minimum", {adjusted, n.in(3)}), n.in(2)})};
}

}  // namespace

// Ops that newer releases refuse, or have no kernel for.
Rewrites RemovedOpRewrites() {
  Rewrites rewrites{
      {"AdjustContrast", "replaced with AdjustContrastv2", Exactness::kWithinRounding,
       AdjustContrastAndClip},
      {"BatchNormWithGlobalNormalization", "expressed with arithmetic", Exactness::kWithinRounding,
       NormalizeByArithmetic},
      {"BatchSelfAdjointEig SelfAdjointEig", "replaced with SelfAdjointEigV2",
       Exactness::kWithinRounding, StackEigenvaluesOnVectors},
      Renaming("RandomPoisson", "RandomPoissonV2"),
      Renaming("Inv", "Reciprocal"),
      Renaming("InvGrad", "ReciprocalGrad"),
      Renaming("PlaceholderV2", "Placeholder"),
  };
  for (const std::string_view op :
       Split("Cholesky CholeskyGrad FFT FFT2D FFT3D IFFT IFFT2D IFFT3D MatrixBandPart "
             "MatrixDeterminant MatrixDiag MatrixDiagPart MatrixInverse MatrixSetDiag MatrixSolve "
             "MatrixSolveLs MatrixTriangularSolve SelfAdjointEigV2 Svd",
             ' ')) {
    rewrites.push_back(Renaming("Batch" + std::string(op), std::string(op)));
  }
  return rewrites;
}

}  // namespace opcompat
