#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "kernels/core/algorithms/matrix_product.h"
#include "kernels/core/algorithms/rows.h"
#include "kernels/op_family.h"

namespace opcompat::kernels {
namespace {

// A named axis is labelled by its character. The axes under an ellipsis are labelled -1, -2 and so
// on from the last, so that axes which broadcast together share a label.
using Labels = std::vector<int>;

struct Subscript {
  Labels named{};
  // How many named labels come before the ellipsis, if there is one.
  std::optional<std::ptrdiff_t> ellipsis{};

  Labels WithEllipsisOf(int rank) const {
    Labels labels = named;
    for (int axis = 1; ellipsis && axis <= rank; ++axis)
      labels.insert(labels.begin() + *ellipsis, -axis);
    return labels;
  }
};

Subscript ParseSubscript(std::string_view text) {
  Subscript subscript;
  while (!text.empty()) {
    if (text.starts_with("...") && !subscript.ellipsis) {
      subscript.ellipsis = std::ssize(subscript.named);
      text.remove_prefix(3);
    } else if (text.find_first_of(",.->") == 0) {
      throw InvalidInput("the equation has a stray '{}'", text.front());
    } else {
      subscript.named.push_back(static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
    }
  }
  return subscript;
}

// The subscript of each input, and then that of the output.
std::vector<Subscript> ParseEquation(const OpNode& node, std::size_t input_count) {
  const std::string equation = node.String("equation");
  const std::size_t arrow = equation.find("->");
  if (arrow == std::string::npos) throw InvalidInput("the equation has no '->'");
  const std::string left = equation.substr(0, arrow);
  const std::size_t comma = left.find(',');
  std::vector<Subscript> subscripts{ParseSubscript(left.substr(0, comma))};
  if (comma != std::string::npos) subscripts.push_back(ParseSubscript(left.substr(comma + 1)));
  if (subscripts.size() != input_count) {
    throw InvalidInput("the equation is for {}, not {}", Count(subscripts.size(), "input"),
                       input_count);
  }
  subscripts.push_back(ParseSubscript(equation.substr(arrow + 2)));
  return subscripts;
}

// An equation, applied to inputs of some shapes.
struct Contraction {
  std::vector<Labels> inputs{};
  Labels output{};
  std::map<int, Int> sizes{};
  // False if the output has an ellipsis of unknown rank.
  bool has_rank = true;

  Shape ShapeOf(const Labels& labels) const {
    Shape shape;
    shape.reserve(labels.size());
    for (const int label : labels) shape.push_back(sizes.at(label));
    return shape;
  }

  void AddAxis(int label, Int size) {
    Int& known = sizes.try_emplace(label, size).first->second;
    known = label < 0 ? BroadcastShapes(Shape{known}, Shape{size})->front()
                      : MergeSizes(known, size, "the sizes of the axes that share a label");
  }
};

Contraction ContractionOf(const OpNode& node, const Shapes& shapes) {
  const std::vector<Subscript> subscripts = ParseEquation(node, shapes.size());
  const Subscript& output = subscripts.back();
  Contraction contraction;
  int broadcast_rank = 0;
  for (std::size_t input = 0; input < shapes.size(); ++input) {
    const Subscript& subscript = subscripts[input];
    const Shape shape = shapes[input].value_or(Shape(subscript.named.size(), kUnknownSize));
    if (!shapes[input] && subscript.ellipsis && output.ellipsis) contraction.has_rank = false;
    const int unnamed = RankOf(shape) - static_cast<int>(subscript.named.size());
    const Labels& labels = contraction.inputs.emplace_back(subscript.WithEllipsisOf(unnamed));
    if (labels.size() != shape.size()) {
      throw InvalidInput("the equation does not suit input {} of shape {}", input, Describe(shape));
    }
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      contraction.AddAxis(labels[axis], shape[axis]);
    broadcast_rank = std::max(broadcast_rank, unnamed);
  }
  if (broadcast_rank > 0 && !output.ellipsis) throw InvalidInput("the output needs an ellipsis");
  contraction.output = output.WithEllipsisOf(broadcast_rank);
  for (const int label : contraction.output) {
    if (!contraction.sizes.contains(label)) throw InvalidInput("an output label is in no input");
  }
  return contraction;
}

Shapes ShapeOfEinsum(const ShapeContext& context) {
  Shapes shapes(context.input_count());
  for (int input = 0; input < context.input_count(); ++input) shapes[input] = context.shape(input);
  const Contraction contraction = ContractionOf(context.node(), shapes);
  if (!contraction.has_rank) return {std::nullopt};
  return {contraction.ShapeOf(contraction.output)};
}

// For each combination of values of the labels in `order`, the offset in a tensor whose axes have
// `labels`. A repeated label steps along a diagonal, and an absent or broadcast one does not step.
Indices LabelledOffsets(const Contraction& contraction, const Labels& order, const Labels& labels,
                        const Shape& shape) {
  std::map<int, Int> strides;
  Int stride = 1;
  for (int axis = RankOf(shape) - 1; axis >= 0; stride *= shape[axis--]) {
    if (shape[axis] != 1) strides[labels[axis]] += stride;
  }
  Indices offsets(NumElements(contraction.ShapeOf(order)), 0);
  Int filled = 1;
  for (auto label = order.rbegin(); label != order.rend() && !offsets.empty(); ++label) {
    const Int end = filled * contraction.sizes.at(*label), step = strides[*label];
    for (Int i = filled; i < end; ++i) offsets[i] = offsets[i - filled] + step;
    filled = end;
  }
  return offsets;
}

Labels InOrder(std::initializer_list<Labels> groups) {
  Labels order;
  for (const Labels& group : groups) order.insert(order.end(), group.begin(), group.end());
  return order;
}

// Arranges the inputs so that the equation is a batch of matrix products, or a sum of each row.
Tensors RunEinsum(const KernelContext& context) {
  Shapes shapes;
  shapes.reserve(context.inputs.size());
  for (const Tensor& input : context.inputs) shapes.emplace_back(input.shape);
  const Contraction contraction = ContractionOf(context.node, shapes);
  Labels batch, rows, columns, summed;
  for (const auto& entry : contraction.sizes) {
    const auto is_in = [&](const Labels& labels) {
      return std::ranges::count(labels, entry.first) > 0;
    };
    Labels& in_first = is_in(contraction.inputs.back()) ? batch : rows;
    Labels& kept = is_in(contraction.inputs.front()) ? in_first : columns;
    (is_in(contraction.output) ? kept : summed).push_back(entry.first);
  }
  const auto arranged = [&](int input, std::initializer_list<Labels> groups) {
    const Tensor& tensor = context.inputs[input];
    Shape shape;
    for (const Labels& group : groups) shape.push_back(NumElements(contraction.ShapeOf(group)));
    return Take(
        tensor,
        LabelledOffsets(contraction, InOrder(groups), contraction.inputs[input], tensor.shape),
        shape);
  };
  Tensor sums = context.inputs.size() == 1
                    ? arranged(0, {batch, summed})
                    : MatrixProducts(arranged(0, {batch, rows, summed}),
                                     arranged(1, {batch, summed, columns}), context.dtype());
  if (context.inputs.size() == 1 && !summed.empty()) sums = RowSums(sums);

  const Indices targets = LabelledOffsets(contraction, InOrder({batch, rows, columns}),
                                          contraction.output, context.shape());
  Indices sources(NumElements(context.shape()), kPadding);
  for (Int i = 0; i < std::ssize(targets); ++i) sources[targets[i]] = i;
  return {Take(sums, sources, context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The equation's subscripts, with one name for each axis. `broadcast` names the axes that ellipses
// stand for.
struct SpelledEquation {
  std::vector<std::u32string> inputs{};
  std::u32string output{}, broadcast{};
};

SpelledEquation SpellOut(const Call& call) {
  constexpr char32_t kFirstUnnamed = 256;
  SpelledEquation spelled{.inputs = {{}}};
  const std::string text = call.node.String("equation");
  const std::size_t arrow = text.find("->");
  if (arrow == std::string::npos) throw UnspecifiedCall("the equation is ill-formed");
  for (const unsigned char name : text.substr(arrow + 2)) spelled.output += name;
  for (const unsigned char name : text.substr(0, arrow)) {
    if (name == ',') {
      spelled.inputs.emplace_back();
    } else {
      spelled.inputs.back() += name;
    }
  }
  Require(spelled.inputs.size() == call.inputs.size() && call.inputs.size() <= 2,
          "the count of inputs is wrong");
  for (std::size_t input = 0; input < call.inputs.size(); ++input) {
    std::u32string& names = spelled.inputs[input];
    if (const std::size_t dots = names.find(U"..."); dots != std::u32string::npos) {
      names.erase(dots, 3);
      std::u32string unnamed;
      while (std::ssize(names) + std::ssize(unnamed) < call[input].rank()) {
        unnamed.insert(unnamed.begin(), static_cast<char32_t>(kFirstUnnamed + unnamed.size()));
      }
      names.insert(dots, unnamed);
      if (unnamed.size() > spelled.broadcast.size()) spelled.broadcast = unnamed;
    }
    Require(std::ssize(names) == call[input].rank(), "an input has the wrong rank");
  }
  const std::size_t dots = spelled.output.find(U"...");
  Require(dots != std::u32string::npos || spelled.broadcast.empty(), "the output has no ellipsis");
  if (dots != std::u32string::npos) spelled.output.replace(dots, 3, spelled.broadcast);
  return spelled;
}

// Adds one term for each way to give every name a value.
Array EinsteinSum(const Call& call) {
  const SpelledEquation equation = SpellOut(call);
  std::u32string names;
  Shape sizes;
  for (std::size_t input = 0; input < call.inputs.size(); ++input) {
    for (std::int64_t axis = 0; axis < call[input].rank(); ++axis) {
      const char32_t name = equation.inputs[input][axis];
      const std::int64_t size = call[input].shape[axis];
      if (names.find(name) == std::u32string::npos) {
        names += name;
        sizes.push_back(size);
      }
      std::int64_t& known = sizes[names.find(name)];
      const bool broadcasts = equation.broadcast.find(name) != std::u32string::npos;
      Require(broadcasts || known == size, "axes with one label differ in size");
      known = BroadcastShape({known}, {size})[0];
    }
  }
  const auto pick = [&](const Index& values, const std::u32string& subscript) {
    Index picked(subscript.size());
    for (std::size_t axis = 0; axis < picked.size(); ++axis) {
      const std::size_t position = names.find(subscript[axis]);
      Require(position != std::u32string::npos, "an output label is in no input");
      picked[axis] = values[position];
    }
    return picked;
  };
  const bool only_moves =
      call.inputs.size() == 1 && names.find_first_not_of(equation.output) == std::u32string::npos;
  Array result = Filled(call[0].dtype, pick(sizes, equation.output), {});
  std::vector<Summation> totals(result.elements.size(), Summation(result.dtype));
  ForEachIndex(sizes, [&](const Index& values) {
    const std::size_t offset = OffsetOf(pick(values, equation.output), result.shape);
    const Element& first = call[0].BroadcastAt(pick(values, equation.inputs[0]));
    if (only_moves) {
      result.elements[offset] = first;
    } else if (call.inputs.size() == 1) {
      totals[offset].Add(first.value);
    } else {
      totals[offset].AddProduct(first.value,
                                call[1].BroadcastAt(pick(values, equation.inputs[1])).value);
    }
  });
  if (!only_moves) std::ranges::transform(totals, result.elements.begin(), &Summation::Sum);
  return result;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void EinsumCases(CaseSet& cases) {
  const auto add = [&](const char* equation, const std::vector<Shape>& shapes,
                       Fill fill = Fill::kOrdinary) {
    std::vector<Input> operands;
    operands.reserve(shapes.size());
    for (const Shape& shape : shapes) operands.push_back(Data(shape, fill));
    cases.Add(operands, {{"equation", equation}});
  };
  add("ab,bc->ac", {{3, 19}, {19, 5}});
  add("ba,cb->ca", {{3, 2}, {4, 3}});
  add("bqhd,bkhd->bhqk", {{2, 3, 2, 4}, {2, 2, 2, 4}});
  add("abc,cbd->da", {{2, 3, 4}, {4, 3, 2}}, Fill::kWhole);
  add("ab,bc->b", {{2, 3}, {3, 4}});
  add("a,b->ab", {{3}, {4}});
  add("a,a->a", {{kShort}, {kShort}});
  add(",a->a", {{}, {3}});
  add("aab,bcc->aca", {{2, 2, 3}, {3, 2, 2}});
  add("...ab,...bc->...ac", {{2, 1, 2, 3}, {3, 3, 2}});
  add("a...b,b...->...a", {{2, 3, 4}, {4, 1}});
  add("abc->cab", {{2, 3, 4}}, Fill::kEdges);
  add("aaa->a", {{3, 3, 3}}, Fill::kEdges);
  add("a->aa", {{3}}, Fill::kEdges);
  add("aa->", {{4, 4}});
  add("a...B->B...", {{3, 2, 2}});
  add("ab,bc->ac", {{2, 0}, {0, 3}});
  add("ab,bc->ac", {{0, 2}, {2, 3}});
  add("ab->a", {{2, 0}});
  cases.Add({Matrix(2, {judge::kInfinity, 1, judge::kNan, 2, 3, 4}), Vector({-1, 2})},
            {{"equation", "ab,b->a"}});

  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Constant({count}, term), Constant({count}, 1)}, {{"equation", "a,a->"}}};
  });
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Constant({count, 2}, term), Constant({count}, 1)}, {{"equation", "ab,a->b"}}};
  });
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Constant({count, 2}, term)}, {{"equation", "ab->b"}}};
  });
  cases.AddLongSums([](auto count, auto term) {
    return Sample{{Constant({1, count}, term)}, {{"equation", "ab->a"}}};
  });

  add("ab,bc->ac", {{2, 1}, {3, 2}});
  add("aa->a", {{2, 3}});
  add("ab->a", {{2}});
  add("...a->a", {{2, 3}});
  add("...a,...a->...", {{2, 3}, {4, 3}});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs EinsumOps() {
  return {{"Einsum", Takes(kDataList).Gives(kData), kArithmetic, ShapeOfEinsum, RunEinsum,
           inputs::EinsumCases, Judged(judge::EinsteinSum)}};
}

}  // namespace opcompat::kernels
