#pragma once

#include "kernels/ops/recurrent/gates.h"

// The long short-term memory ops. Each runs one step or a sequence, forward or backward.
namespace opcompat {

struct LstmVariant {
  // A sequence op takes the number of steps to run before all other inputs.
  int first_input() const { return is_sequence ? 1 : 0; }
  // The blocks of columns of the weights: input gate, cell input, forget gate and output gate,
  // unless the forget gate comes second.
  int cell_input_block() const { return forgets_second ? 2 : 1; }
  int forget_block() const { return forgets_second ? 1 : 2; }

  bool is_sequence = false;
  bool forgets_second = false;
};

// The inputs, counted from `first_input`. A gradient op goes on with the forward op's outputs, of
// which a single step lacks `h`, and ends with the gradients of `cs` and `h`.
enum LstmInput {
  kLstmX,
  kLstmCsPrev,
  kLstmHPrev,
  kLstmWeights,
  kLstmInputPeephole,
  kLstmForgetPeephole,
  kLstmOutputPeephole,
  kLstmBiases,
  kLstmSaved,
};

// The outputs of a forward op.
enum LstmOutput { kLstmI, kLstmCs, kLstmF, kLstmO, kLstmCi, kLstmCo, kLstmH, kLstmOutputCount };

}  // namespace opcompat

namespace opcompat::judge {

Definition LstmDefinition(LstmVariant variant);
// Differentiates the forward definition.
Definition LstmGradientDefinition(LstmVariant variant);

}  // namespace opcompat::judge

namespace opcompat::inputs {

Recipe LstmCases(LstmVariant variant);
Recipe LstmGradientCases(LstmVariant variant);

}  // namespace opcompat::inputs
