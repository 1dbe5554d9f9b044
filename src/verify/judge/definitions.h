#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/call.h"
#include "verify/judge/array.h"

// What the files that define ops have in common.
namespace opcompat::judge {

struct Call {
  const OpNode& node;
  const std::vector<Tensor>& tensors;
  std::vector<Array> inputs;

  const Array& operator[](std::size_t input) const;
};

using Arrays = std::vector<Array>;

// Throws InvalidInput where the call must fail, and Unspecified where anything may happen.
using Definition = std::function<Arrays(const Call&)>;
using Definitions = std::map<std::string, Definition, std::less<>>;

class UnspecifiedCall : public Error {
 public:
  using Error::Error;
};

// For an op with one output.
Definition Single(std::function<Array(const Call&)> definition);

void Require(bool condition, std::string_view otherwise);

// The values of an input that holds sizes, axes or indices: of any rank, of rank 1, of rank 0.
Index Integers(const Array& array);
Index IntegerVector(const Array& array);
std::int64_t IntegerScalar(const Array& array);
const Element& Scalar(const Array& array);

// A negative axis counts from the end.
std::int64_t Axis(std::int64_t axis, std::int64_t rank);

void DefineUnaryOps(Definitions& ops);
void DefineBinaryOps(Definitions& ops);
void DefineComparisons(Definitions& ops);
void DefineSpecialFunctions(Definitions& ops);
void DefineCasts(Definitions& ops);
void DefineReductions(Definitions& ops);
void DefineSearches(Definitions& ops);
void DefineMatrixOps(Definitions& ops);
void DefineWindowOps(Definitions& ops);
void DefineImageOps(Definitions& ops);
void DefineQuantizers(Definitions& ops);
void DefineShapeOps(Definitions& ops);
void DefineSlicingOps(Definitions& ops);
void DefineLayoutOps(Definitions& ops);
void DefineIndexingOps(Definitions& ops);

}  // namespace opcompat::judge
