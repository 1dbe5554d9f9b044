#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kernels/inputs/values.h"
#include "verify/backend.h"
#include "verify/stated_inputs.h"

// An OpDef does not say what shapes its inputs have, so those that the config does not state are
// found by asking the kernel. An input is data if it is inexact, is a string, or has the type attr
// under test. Any other may be a size or an index: it holds numbers from 0 to 3, and keeps them.
namespace opcompat::cross_dtype {

struct InputSearch {
  // A call that the kernel accepts. Every float dtype holds its guessed values exactly.
  std::optional<OpCall> accepted{};
  // Why the op cannot be run with this node at all, if that is so.
  std::optional<std::string> no_kernel{};
  // What it said of the calls that it refused, each as ErrorWordsOf gives it.
  std::set<std::string> error_words{};
};

// The words of a message, without the shapes and values that it quotes.
std::string ErrorWordsOf(std::string message);

// The inputs of `call` for another node of its op. Numbers are rounded up for an integer dtype, and
// are kept within its range.
OpCall Converted(const OpCall& call, const OpNode& node);

// Makes the inputs of one op, while its type attr `attr` is under test.
class InputMaker {
 public:
  // `stated` must outlive this.
  InputMaker(std::string attr, const StatedInputs& stated)
      : attr_(std::move(attr)), stated_(stated) {}

  const StatedInputs& stated() const { return stated_; }

  // Returns the call with the stated shapes, and with a vector for any other input.
  OpCall FirstGuess(const OpNode& node) const;

  // Tries vectors and scalars first, and makes at most `budget` guesses. A guess that the op's
  // shape function refuses is not run, since many kernels rely on it to check their inputs.
  InputSearch FindAccepted(const OpNode& node, Backend& backend, int budget) const;

  // Returns the call with new values in its data. With a `length`, each vector has that many.
  OpCall Refilled(OpCall call, inputs::Fill fill, inputs::Random& random,
                  std::optional<std::int64_t> length = {}) const;

  // Returns calls like `call` whose axes have different sizes, so that a shape function cannot
  // confuse two of them unnoticed. The kernel may refuse any of them.
  std::vector<OpCall> Reshaped(const OpCall& call) const;

 private:
  // For each input, the index of its guess.
  using Layout = std::vector<std::size_t>;

  std::vector<bool> WhichAreData(const OpNode& node) const;
  OpCall CallWith(const OpNode& node, const Layout& layout, int variant = 0) const;

  std::string attr_;
  const StatedInputs& stated_;
};

}  // namespace opcompat::cross_dtype
