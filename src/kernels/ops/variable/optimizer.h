#pragma once

#include <string_view>
#include <vector>

#include "kernels/op_family.h"
#include "kernels/ops/variable/estimate.h"

// What the optimizers have in common. Each one updates every place of its variables from the
// gradient at that place. Its sparse form does the same to the rows that its indices name.
namespace opcompat::kernels {

// What an input of an optimizer holds, which decides its shape and the values that cases give it.
enum class Operand {
  // Variables, which come first.
  kWeights,
  kMoment,   // A sum or an average of gradients.
  kSquares,  // The same of their squares, so never negative.
  // The sparse form has its indices right after this.
  kGradient,
  // Scalars.
  kRate,       // The learning rate.
  kDecay,      // Between 0 and 1, as a momentum or a power of one.
  kEpsilon,    //
  kL1,         // The strength of a penalty on the sizes of the weights.
  kL2,         // The same on their squares.
  kRatePower,  // At most 0.
  kFactor,     // Any number.
  kStepCount,  // An int64.
};

// What an optimizer's kernel works on: whole variables, or one row of each.
template <typename T>
struct Update {
  const OpNode& node;
  std::vector<Array<T>> variables{};
  Array<T> gradient{};
  std::vector<T> scalars{};
};

template <typename T>
void MoveAverage(Array<T>& average, const Array<T>& sample, T decay) {
  average = decay * average + (T{1} - decay) * sample;
}

// Null for a kind of number on which the optimizer has no meaning.
struct UpdateKernels {
  void (*real)(Update<Wide>&) = nullptr;
  void (*complex)(Update<WideComplex>&) = nullptr;
  void (*integer)(Update<Unsigned>&) = nullptr;
};

}  // namespace opcompat::kernels

namespace opcompat::judge {

// One place of an optimizer's variables, for its definition to update.
class UpdatePlace {
 public:
  // Points on which correct kernels differ. A set of them has a bit for each.
  enum Convention : unsigned {
    kDropsNan = 1,        // A comparison with NaN gives a number.
    kRereadsOverflow = 2  // A variable that overflows is infinite in the later steps.
  };
  static constexpr unsigned kAllConventions = kDropsNan | kRereadsOverflow;

  UpdatePlace(const OpNode& node, std::vector<Element> variables, pb::DataType dtype,
              const Estimate& gradient, const std::vector<Estimate>& scalars, unsigned conventions);

  const OpNode& node() const { return *node_; }
  Estimate variable(int index) const { return {variables_[index], dtype_}; }
  const Estimate& gradient() const { return gradient_; }
  const Estimate& scalar(int index) const { return (*scalars_)[index]; }

  // Sets a variable, and returns its value for the later steps.
  Estimate Set(int index, const Estimate& value);
  Estimate Larger(const Estimate& a, const Estimate& b);
  // Moves `value` towards zero by `amount`, and stops there. Then divides it.
  Estimate Shrunk(const Estimate& value, const Estimate& amount, const Estimate& divisor);

  const std::vector<Element>& variables() const { return variables_; }
  bool depends_on_convention() const { return depends_on_convention_; }

 private:
  bool Follows(Convention convention);

  const OpNode* node_;
  std::vector<Element> variables_;
  pb::DataType dtype_;
  Estimate gradient_;
  const std::vector<Estimate>* scalars_;
  unsigned conventions_;
  bool depends_on_convention_ = false;
};

}  // namespace opcompat::judge

namespace opcompat::kernels {

struct Optimizer {
  std::string_view dense_op;
  // Empty if there is no sparse form.
  std::string_view sparse_op;
  // The inputs of the dense form.
  std::vector<Operand> operands;
  UpdateKernels kernels;
  void (*definition)(judge::UpdatePlace&);

  int VariableCount() const;
  int GradientInput() const;
};

Shapes ShapeOfUpdate(const Optimizer& optimizer, const ShapeContext& context);
Tensors RunUpdate(const Optimizer& optimizer, const KernelContext& context);

// The records of the dense and the sparse form.
OpSpecs RecordsOf(const Optimizer& optimizer, ShapeFunction infer, KernelFunction run);

// The records of the optimizers that these functions return.
template <Optimizer (*... Make)()>
OpSpecs OptimizerRecords() {
  OpSpecs all;
  for (const OpSpecs& records : {RecordsOf(
           Make(), [](const ShapeContext& context) { return ShapeOfUpdate(Make(), context); },
           [](const KernelContext& context) { return RunUpdate(Make(), context); })...}) {
    all.insert(all.end(), records.begin(), records.end());
  }
  return all;
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

Arrays DenseUpdate(const kernels::Optimizer& optimizer, const Call& call);
// The dense op on each indexed row in turn.
Arrays SparseUpdate(const kernels::Optimizer& optimizer, const Call& call);

}  // namespace opcompat::judge

namespace opcompat::inputs {

void DenseUpdateCases(const kernels::Optimizer& optimizer, CaseSet& cases);
void SparseUpdateCases(const kernels::Optimizer& optimizer, CaseSet& cases);

}  // namespace opcompat::inputs
