#include "verify/cross_dtype/guessed_inputs.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <deque>
#include <set>
#include <utility>
#include <vector>

#include "verify/cross_dtype/eligibility.h"
#include "verify/cross_dtype/guessed_nodes.h"

namespace opcompat::cross_dtype {
namespace {

struct InputGuess {
  Shape shape{};
  // Empty for data, which is drawn at random.
  std::vector<judge::Number> values{};
};

// Axes of one size suit matrices, colours and operands that must match; boxes have four numbers.
const std::vector<InputGuess>& GuessesFor(bool is_data) {
  static const std::vector<InputGuess> kData{
      {{3}}, {{}}, {{3, 3}}, {{3, 3, 3, 3}}, {{3, 3, 3}}, {{3, 4}}, {{3, 3, 3, 3, 3}}};
  static const std::vector<InputGuess> kIndexes{{{3}, {0, 1, 2}},
                                                {{}, {0}},
                                                {{}, {3}},
                                                {{2}, {3, 3}},
                                                {{1}, {3}},
                                                {{4}, {3, 3, 3, 3}},
                                                {{3, 2}, {0, 0, 0, 1, 2, 2}}};
  return is_data ? kData : kIndexes;
}

// For each input, the index of its guess.
using Layout = std::vector<std::size_t>;

std::vector<bool> WhichAreData(const OpNode& node, const std::string& attr) {
  const std::vector<pb::DataType> dtypes = node.InputDtypes();
  std::vector<bool> is_data;
  for (const pb::ArgDef* arg : FlatInputArgs(node)) {
    is_data.push_back(IsInexact(dtypes[is_data.size()]) || TypeAttrOf(*arg) == attr);
  }
  return is_data;
}

Tensor ConvertedTensor(const Tensor& tensor, pb::DataType dtype) {
  if (tensor.dtype == dtype) return tensor;
  Tensor converted = Tensor::Zeros(dtype, tensor.shape);
  for (std::int64_t offset = 0; offset < tensor.size(); ++offset) {
    judge::Number value = judge::Load(tensor, offset);
    if (!IsInexact(dtype))
      value = std::min(std::ceil(value.real()), judge::IntegerRangeOf(dtype).highest);
    judge::Store(converted, offset, value);
  }
  return converted;
}

OpCall CallWith(const OpNode& node, const Layout& layout, const std::vector<bool>& is_data) {
  // The same for every seed of the user's, so that the shapes that are found are too.
  inputs::Random random(0, "guess");
  OpCall call{.node = node};
  for (std::size_t input = 0; input < layout.size(); ++input) {
    const InputGuess& guess = GuessesFor(is_data[input])[layout[input]];
    call.inputs.push_back(
        is_data[input]
            ? inputs::RandomTensor(pb::DT_BFLOAT16, guess.shape, inputs::Fill::kPositive, random)
            : inputs::TensorWith(pb::DT_INT32, guess.shape, guess.values).value());
  }
  return Converted(call, node);
}

// All vectors; one vector and scalars; then each other guess for all data, and for the first input.
std::deque<Layout> FirstLayouts(const std::vector<bool>& is_data) {
  std::deque<Layout> layouts{Layout(is_data.size(), 0), Layout(is_data.size(), 1)};
  layouts[1][0] = 0;
  for (std::size_t guess = 2; guess < GuessesFor(true).size(); ++guess) {
    Layout& layout = layouts.emplace_back();
    for (const bool takes_guess : is_data) layout.push_back(takes_guess ? guess : 0);
    Layout with_vectors(is_data.size(), 0);
    with_vectors[0] = layout[0];
    layouts.push_back(with_vectors);
  }
  return layouts;
}

// Those that differ from `layout` in one input.
std::vector<Layout> NeighboursOf(const Layout& layout, const std::vector<bool>& is_data) {
  std::vector<Layout> neighbours;
  for (std::size_t input = 0; input < layout.size(); ++input) {
    for (std::size_t guess = 0; guess < GuessesFor(is_data[input]).size(); ++guess) {
      neighbours.push_back(layout);
      neighbours.back()[input] = guess;
    }
  }
  return neighbours;
}

}  // namespace

std::string ErrorWordsOf(std::string message) {
  std::erase_if(message, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  return message;
}

InputSearch FindAcceptedInputs(const OpNode& node, const std::string& attr, Backend& backend,
                               int budget) {
  const std::vector<bool> is_data = WhichAreData(node, attr);
  if (is_data.empty()) return {};
  std::deque<Layout> first = FirstLayouts(is_data), promising;
  std::set<Layout> tried;
  std::set<std::string> error_words;
  while (std::ssize(tried) < budget && !(first.empty() && promising.empty())) {
    std::deque<Layout>& queue = first.empty() ? promising : first;
    const Layout layout = std::move(queue.front());
    queue.pop_front();
    if (!tried.insert(layout).second) continue;
    OpCall call = CallWith(node, layout, is_data);
    const Outcome outcome = backend.Run(call);
    if (outcome.kind == Outcome::Kind::kOutputs) {
      return {.accepted = std::move(call), .error_words = std::move(error_words)};
    }
    if (outcome.kind != Outcome::Kind::kRefused) {
      return {.has_kernel = outcome.kind != Outcome::Kind::kNoKernel};
    }
    // A kernel checks its inputs in turn, so a new complaint may mean that one more is right.
    if (error_words.insert(ErrorWordsOf(outcome.message)).second) {
      const std::vector<Layout> neighbours = NeighboursOf(layout, is_data);
      promising.insert(promising.begin(), neighbours.begin(), neighbours.end());
    }
  }
  return {};
}

OpCall Converted(const OpCall& call, const OpNode& node) {
  OpCall converted{.node = node};
  for (const pb::DataType dtype : node.InputDtypes()) {
    converted.inputs.push_back(ConvertedTensor(call.inputs.at(converted.inputs.size()), dtype));
  }
  return converted;
}

OpCall Refilled(OpCall call, const std::string& attr, inputs::Fill fill, inputs::Random& random,
                std::optional<std::int64_t> length) {
  const std::vector<bool> is_data = WhichAreData(call.node, attr);
  for (std::size_t input = 0; input < is_data.size(); ++input) {
    Tensor& tensor = call.inputs[input];
    const bool is_stretched = length && tensor.rank() == 1;
    if (!is_data[input] && !is_stretched) continue;
    // Even an integer that is data may be a count of steps, so it stays below 10.
    const bool is_small = fill == inputs::Fill::kPositive || !is_data[input];
    const inputs::Fill for_integers = is_small ? inputs::Fill::kPositive : inputs::Fill::kWhole;
    // Beyond half's range, steps that underflow would make faults that matter to nobody.
    const bool stays_in_half_range =
        fill == inputs::Fill::kWide && KindOf(tensor.dtype) == DtypeKind::kFloat;
    const Tensor drawn =
        inputs::RandomTensor(stays_in_half_range ? pb::DT_HALF : tensor.dtype,
                             is_stretched ? Shape{*length} : tensor.shape,
                             IsInexact(tensor.dtype) ? fill : for_integers, random);
    tensor = ConvertedTensor(drawn, tensor.dtype);
  }
  return call;
}

}  // namespace opcompat::cross_dtype
