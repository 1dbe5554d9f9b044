#include "verify/cross_dtype/guessed_inputs.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <deque>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "kernels/variables.h"
#include "verify/compare/other_result.h"
#include "verify/compare/shape_function.h"
#include "verify/cross_dtype/eligibility.h"
#include "verify/cross_dtype/stated_calls.h"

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

using GuessLayout = std::vector<std::size_t>;

Tensor ConvertedTensor(const Tensor& tensor, pb::DataType dtype) {
  if (tensor.dtype == dtype) return tensor;
  Tensor converted = Tensor::Zeros(dtype, tensor.shape);
  for (std::int64_t offset = 0; offset < tensor.size(); ++offset) {
    judge::Number value = judge::Load(tensor, offset);
    if (!IsInexact(dtype)) {
      const judge::IntegerRange range = judge::IntegerRangeOf(dtype);
      value = std::clamp(std::ceil(value.real()), range.lowest, range.highest);
    }
    judge::Store(converted, offset, value);
  }
  return converted;
}

// Returns positive numbers that every float dtype holds, or short words.
Tensor GuessedData(pb::DataType dtype, const Shape& shape, inputs::Random& random) {
  if (dtype != pb::DT_STRING) {
    return ConvertedTensor(
        inputs::RandomTensor(pb::DT_BFLOAT16, shape, inputs::Fill::kPositive, random), dtype);
  }
  Tensor words = Tensor::Zeros(dtype, shape);
  for (std::string& word : words.strings) word = random.Pick<std::string>({"1", "23", "a", "Bc"});
  return words;
}

// All vectors; one vector and scalars; then each other guess for all data, and for the first input.
std::deque<GuessLayout> FirstLayouts(const std::vector<bool>& is_data) {
  std::deque<GuessLayout> layouts{GuessLayout(is_data.size(), 0), GuessLayout(is_data.size(), 1)};
  if (is_data.empty()) return layouts;
  layouts[1][0] = 0;
  for (std::size_t guess = 2; guess < GuessesFor(true).size(); ++guess) {
    GuessLayout& layout = layouts.emplace_back();
    for (const bool takes_guess : is_data) layout.push_back(takes_guess ? guess : 0);
    GuessLayout with_vectors(is_data.size(), 0);
    with_vectors[0] = layout[0];
    layouts.push_back(with_vectors);
  }
  return layouts;
}

// Those that differ from `layout` in one input.
std::vector<GuessLayout> NeighboursOf(const GuessLayout& layout, const std::vector<bool>& is_data) {
  std::vector<GuessLayout> neighbours;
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

OpCall Converted(const OpCall& call, const OpNode& node) {
  OpCall converted{.node = node};
  for (const pb::DataType dtype : CallInputDtypes(node)) {
    converted.inputs.push_back(ConvertedTensor(call.inputs.at(converted.inputs.size()), dtype));
  }
  return converted;
}

std::vector<bool> InputMaker::WhichAreData(const OpNode& node) const {
  const std::vector<pb::DataType> dtypes = CallInputDtypes(node);
  std::vector<bool> is_data;
  for (const pb::ArgDef* arg : FlatInputArgs(node)) {
    const pb::DataType dtype = dtypes[is_data.size()];
    is_data.push_back(IsInexact(dtype) || dtype == pb::DT_STRING ||
                      TypeAttrOf(*node.op, *arg) == attr_);
  }
  return is_data;
}

OpCall InputMaker::CallWith(const OpNode& node, const Layout& layout, int variant) const {
  // The same for every seed of the user's, so that the shapes that are found are too.
  inputs::Random random(0, "guess");
  const std::vector<bool> is_data = WhichAreData(node);
  const std::vector<pb::DataType> dtypes = CallInputDtypes(node);
  OpCall call{.node = node};
  for (const pb::ArgDef* arg : FlatInputArgs(node)) {
    const std::size_t input = call.inputs.size();
    const InputGuess& guess = GuessesFor(is_data[input])[layout[input]];
    const Shape shape = StatedShape(stated_, arg->name(), variant).value_or(guess.shape);
    if (auto stated = StatedTensor(stated_, arg->name(), dtypes[input], shape, random)) {
      call.inputs.push_back(*std::move(stated));
    } else if (is_data[input]) {
      call.inputs.push_back(GuessedData(dtypes[input], shape, random));
    } else if (shape == guess.shape) {
      call.inputs.push_back(ConvertedTensor(
          inputs::TensorWith(pb::DT_INT32, shape, guess.values).value(), dtypes[input]));
    } else {
      call.inputs.push_back(Tensor::Zeros(dtypes[input], shape));
    }
  }
  return call;
}

OpCall InputMaker::FirstGuess(const OpNode& node) const {
  return CallWith(node, Layout(FlatInputArgs(node).size()));
}

InputSearch InputMaker::FindAccepted(const OpNode& node, Backend& backend, int budget) const {
  const std::vector<bool> is_data = WhichAreData(node);
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(node);
  std::deque<Layout> first = FirstLayouts(is_data), promising;
  std::set<Layout> tried;
  std::set<std::string> error_words;
  while (std::ssize(tried) < budget && !(first.empty() && promising.empty())) {
    std::deque<Layout>& queue = first.empty() ? promising : first;
    Layout layout = std::move(queue.front());
    queue.pop_front();
    for (std::size_t input = 0; input < args.size(); ++input) {
      if (stated_.shapes.contains(args[input]->name())) layout[input] = 0;
    }
    if (!tried.insert(layout).second) continue;
    OpCall call = CallWith(node, layout);
    const std::optional<std::string> refusal = FindRefusalOfShapeFunction(call, backend);
    const Outcome outcome =
        refusal ? Outcome{.kind = Outcome::Kind::kRefused, .message = *refusal} : backend.Run(call);
    if (outcome.kind == Outcome::Kind::kOutputs)
      return {.accepted = std::move(call), .error_words = std::move(error_words)};
    if (outcome.kind == Outcome::Kind::kNoKernel) return {.no_kernel = outcome.message};
    if (outcome.kind != Outcome::Kind::kRefused) return {};
    // A kernel checks its inputs in turn, so a new complaint may mean that one more is right.
    if (error_words.insert(ErrorWordsOf(outcome.message)).second) {
      const std::vector<Layout> neighbours = NeighboursOf(layout, is_data);
      promising.insert(promising.begin(), neighbours.begin(), neighbours.end());
    }
  }
  return {};
}

OpCall InputMaker::Refilled(OpCall call, inputs::Fill fill, inputs::Random& random,
                            std::optional<std::int64_t> length) const {
  const std::vector<bool> is_data = WhichAreData(call.node);
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(call.node);
  for (std::size_t input = 0; input < is_data.size(); ++input) {
    Tensor& tensor = call.inputs[input];
    const bool is_stretched = length && tensor.rank() == 1;
    const Shape shape = is_stretched ? Shape{*length} : tensor.shape;
    if (auto stated = StatedTensor(stated_, args[input]->name(), tensor.dtype, shape, random)) {
      tensor = *std::move(stated);
      continue;
    }
    if ((!is_data[input] && !is_stretched) || tensor.dtype == pb::DT_STRING) continue;
    // Even an integer that is data may be a count of steps, so it stays below 10.
    const bool is_small = fill == inputs::Fill::kPositive || !is_data[input];
    const inputs::Fill for_integers = is_small ? inputs::Fill::kPositive : inputs::Fill::kWhole;
    // Beyond half's range, steps that underflow would make faults that matter to nobody.
    const bool stays_in_half_range =
        fill == inputs::Fill::kWide && KindOf(tensor.dtype) == DtypeKind::kFloat;
    const Tensor drawn =
        inputs::RandomTensor(stays_in_half_range ? pb::DT_HALF : tensor.dtype, shape,
                             IsInexact(tensor.dtype) ? fill : for_integers, random);
    tensor = ConvertedTensor(drawn, tensor.dtype);
  }
  return call;
}

std::vector<OpCall> InputMaker::Reshaped(const OpCall& call) const {
  if (StatesEveryShape(stated_, *call.node.op))
    return {CallWith(call.node, Layout(call.inputs.size()), 1)};
  if (!stated_.shapes.empty()) return {};
  const std::vector<bool> is_data = WhichAreData(call.node);
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(call.node);
  std::vector<OpCall> calls;
  // Inputs that had the same shape keep having it, because few kernels check that.
  const auto add = [&](const std::function<void(Shape&)>& change) {
    inputs::Random random(0, "reshape");
    OpCall& changed = calls.emplace_back(call);
    for (std::size_t input = 0; input < args.size(); ++input) {
      Tensor& tensor = changed.inputs[input];
      if (!is_data[input] || tensor.rank() == 0) continue;
      Shape shape = tensor.shape;
      change(shape);
      tensor = StatedTensor(stated_, args[input]->name(), tensor.dtype, shape, random)
                   .value_or(GuessedData(tensor.dtype, shape, random));
    }
  };
  const Shape distinct{2, 5, 4, 7, 6, 8, 9};
  for (std::size_t axis = 0; axis < 4; ++axis) {
    add([&](Shape& shape) {
      if (axis < shape.size()) shape[axis] = distinct[axis];
    });
  }
  for (const int more_axes : {0, 1, 2})
    add([&](Shape& shape) {
      shape.assign(distinct.begin(), distinct.begin() + std::ssize(shape) + more_axes);
    });
  return calls;
}

}  // namespace opcompat::cross_dtype
