#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "kernels/inputs/values.h"
#include "verify/backend.h"

// An OpDef does not say what shapes its inputs have, so they are found by asking the kernel. An
// input is data if it is inexact or has the type attr `attr`. Any other may be a size or an index:
// it holds numbers from 0 to 3, and keeps them.
namespace opcompat::cross_dtype {

struct InputSearch {
  // A call that the kernel accepts. Every float dtype holds its values exactly.
  std::optional<OpCall> accepted{};
  bool has_kernel = true;
  // What it said of the calls that it refused, each as ErrorWordsOf gives it.
  std::set<std::string> error_words{};
};

// The words of a message, without the shapes and values that it quotes.
std::string ErrorWordsOf(std::string message);

// Tries vectors and scalars first, and makes at most `budget` calls.
InputSearch FindAcceptedInputs(const OpNode& node, const std::string& attr, Backend& backend,
                               int budget);

// The inputs of `call` for another node of its op. Numbers are rounded up for an integer dtype,
// which must hold them.
OpCall Converted(const OpCall& call, const OpNode& node);

// With new values in its data. With a `length`, each vector has that many.
OpCall Refilled(OpCall call, const std::string& attr, inputs::Fill fill, inputs::Random& random,
                std::optional<std::int64_t> length = {});

}  // namespace opcompat::cross_dtype
