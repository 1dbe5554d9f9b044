#pragma once

#include <vector>

#include "extract/evaluate/constants.h"
#include "extract/tensorflow/type_classes.h"

namespace opcompat {

// Returns a type's spelling without namespaces or spaces: "complex<float>", "unsignedchar".
std::string BareCppType(Tokens type);

// Works out the dtypes that C++ types and expressions stand for. The methods throw if they cannot.
class DtypeReader {
 public:
  DtypeReader(Constants& constants, const BuildDtypes& dtypes)
      : constants_(constants), dtypes_(dtypes) {}

  // For `float`, `Eigen::half`, `unsigned short`, or an alias of such a type.
  pb::DataType OfType(Tokens type);

  // For `DT_FLOAT`, `TF_FLOAT`, `DataTypeToEnum<T>::v()`, `NumberTypes()`, a braced list, a union
  // of sets, or a constant that is one of these. The dtypes are in the order in which it has them.
  std::vector<pb::DataType> OfValue(Tokens expression);

 private:
  void Collect(Tokens expression, int depth, std::vector<pb::DataType>& found);
  void CollectNamed(Tokens expression, std::string_view name, int depth,
                    std::vector<pb::DataType>& found);

  Constants& constants_;
  const BuildDtypes& dtypes_;
  int steps_ = 0;
};

}  // namespace opcompat
