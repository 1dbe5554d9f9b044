// Ops that see each row along the last axis of a dense or sparse tensor as a set.

#include <map>

#include "kernels/ops/sparse/sparse_tensor.h"

namespace opcompat::kernels {
namespace {

// A dense operand is one input, and a sparse one is three. The dense ones come first.
int FirstInputOfSecondSet(int input_count) { return input_count == 6 ? 3 : 1; }

Int RankOfSets(const ShapeContext& context, int first, int input_count) {
  if (input_count == 1) {
    const MaybeShape shape = context.WithRankAtLeast(first, 2);
    return shape ? RankOf(*shape) : kUnknownSize;
  }
  const Int rank = SparseSizesAt(context, first).rank;
  return IsKnown(rank) ? AtLeast(rank, 2, "the rank of a tensor of sets") : rank;
}

SparseTensor ReadSets(const KernelContext& context, int first, int input_count) {
  if (input_count == 1) {
    const Tensor& dense = context.inputs[first];
    return {Sequence(dense.size()), Reshaped(dense, {dense.size()}), dense.shape};
  }
  SparseTensor sets = SparseTensor::Read(context.inputs, first);
  if (context.node.Bool("validate_indices") &&
      std::ranges::adjacent_find(sets.positions, std::greater_equal()) != sets.positions.end()) {
    throw InvalidInput("the indices repeat, or are not in row-major order");
  }
  return sets;
}

Shape ShapeOfGroups(const SparseTensor& sets) { return Head(sets.shape, RankOf(sets.shape) - 1); }

// The number of a set, and one of its members as a number or else as a string.
using SetMember = std::tuple<Int, Wide, std::string>;

// Maps each member of each set to the number of the entry that holds it.
std::map<SetMember, Int> SetMembersOf(const SparseTensor& sets) {
  const bool has_strings = sets.values.dtype == pb::DT_STRING;
  const Array<Wide> numbers = has_strings ? Array<Wide>() : Load<Wide>(sets.values);
  std::map<SetMember, Int> members;
  for (Int entry = 0; entry < sets.values.size(); ++entry) {
    const Int set = sets.positions[entry] / sets.shape.back();
    members[has_strings ? SetMember(set, 0, sets.values.strings[entry])
                        : SetMember(set, numbers[entry], "")] = entry;
  }
  return members;
}

Shapes ShapeOfSetSize(const ShapeContext& context) {
  RankOfSets(context, 0, 3);
  const MaybeShape shape = context.ShapeConstant(2);
  return {shape ? MaybeShape(Head(*shape, RankOf(*shape) - 1)) : std::nullopt};
}

Tensors RunSetSize(const KernelContext& context) {
  Indices sizes(NumElements(context.shape()));
  for (const auto& [member, entry] : SetMembersOf(ReadSets(context, 0, 3)))
    ++sizes[std::get<Int>(member)];
  return {IndexTensor(context.dtype(), context.shape(), sizes)};
}

Shapes ShapeOfSetOperation(const ShapeContext& context) {
  const int second = FirstInputOfSecondSet(context.input_count());
  const Int rank = MergeSizes(RankOfSets(context, 0, second),
                              RankOfSets(context, second, context.input_count() - second),
                              "the ranks of the operands");
  return SparseSizes{.rank = rank}.AsShapes();
}

Tensors RunSetOperation(const KernelContext& context) {
  const int input_count = static_cast<int>(context.inputs.size());
  const int second = FirstInputOfSecondSet(input_count);
  SparseTensor a = ReadSets(context, 0, second);
  SparseTensor b = ReadSets(context, second, input_count - second);
  MergeShapes(ShapeOfGroups(a), ShapeOfGroups(b), "the sizes before the last");
  const std::string operation =
      Choice(context.node, "set_operation", {"a-b", "b-a", "intersection", "union"});
  if (operation == "b-a") std::swap(a, b);

  // Entries are numbered through the values of `a` and then those of `b`.
  std::map<SetMember, Int> members = SetMembersOf(a);
  const std::map<SetMember, Int> others = SetMembersOf(b);
  if (operation == "union") {
    for (const auto& [member, entry] : others) members[member] = a.values.size() + entry;
  } else {
    std::erase_if(members, [&](const auto& member) {
      return others.contains(member.first) != (operation == "intersection");
    });
  }
  Indices sets, entries;
  for (const auto& [member, entry] : members) {
    sets.push_back(std::get<Int>(member));
    entries.push_back(entry);
  }
  const Indices boundaries = RunBoundaries(sets);
  Int width = 0;
  for (std::size_t run = 1; run < boundaries.size(); ++run)
    width = std::max(width, boundaries[run] - boundaries[run - 1]);
  Indices positions;
  for (std::size_t run = 1; run < boundaries.size(); ++run) {
    const Int first = boundaries[run - 1];
    positions = Chain(std::move(positions), Sequence(boundaries[run] - first, sets[first] * width));
  }
  return SparseTensor{positions,
                      Take(EndToEnd({&a.values, &b.values}), entries, {std::ssize(entries)}),
                      Chain(ShapeOfGroups(a), {width})}
      .Parts();
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The sets of one operand, made dense.
class DenseSets {
 public:
  DenseSets(const Call& call, std::size_t first, bool is_sparse) {
    if (is_sparse) {
      if (call.node.Bool("validate_indices")) Validate(call[first], IntegerVector(call[first + 2]));
      const SparseArray sparse = SparseArray::ReadOrdered(call, first);
      values_ = sparse.Dense(Unspecified());
    } else {
      values_ = call[first];
    }
    Require(values_.rank() >= 2, "the rank must be 2 or more");
  }

  pb::DataType dtype() const { return values_.dtype; }
  Shape groups() const { return Part(values_.shape, 0, values_.rank() - 1); }

  // The members of one set, including any repeats.
  std::vector<Element> Members(const Index& group) const {
    std::vector<Element> members;
    for (std::int64_t column = 0; column < values_.shape.back(); ++column) {
      const Element& element = values_.At(Joined(group, {column}));
      if (element.IsSpecified()) members.push_back(element);
    }
    return members;
  }

 private:
  static void Validate(const Array& indices, const Shape& shape) {
    const std::vector<Index> places = PlacesIn(indices);
    for (std::size_t entry = 0; entry < places.size(); ++entry) {
      Require(IsInside(places[entry], shape), "an index is out of range");
      Require(entry == 0 || places[entry - 1] < places[entry], "the indices are out of order");
    }
  }

  // Unspecified where a sparse operand has no entry.
  Array values_;
};

bool HasMember(const std::vector<Element>& set, const Element& wanted) {
  return std::ranges::any_of(set, [&](const Element& member) {
    return member.value == wanted.value && member.text == wanted.text;
  });
}

// Keeps `set` in ascending order.
void InsertMember(std::vector<Element>& set, const Element& member) {
  if (HasMember(set, member)) return;
  const auto smaller = std::ranges::count_if(set, [&](const Element& other) {
    return other.real() < member.real() || other.text < member.text;
  });
  set.insert(set.begin() + smaller, member);
}

Array SizesOfSets(const Call& call) {
  const DenseSets sets(call, 0, true);
  return Build(pb::DT_INT32, sets.groups(), [&](const Index& group) {
    std::vector<Element> distinct;
    for (const Element& member : sets.Members(group)) InsertMember(distinct, member);
    return Exactly(static_cast<Real>(distinct.size()));
  });
}

bool IsInResultSet(const std::string& operation, bool is_in_a, bool is_in_b) {
  if (operation == "a-b") return is_in_a && !is_in_b;
  if (operation == "b-a") return is_in_b && !is_in_a;
  if (operation == "intersection") return is_in_a && is_in_b;
  if (operation == "union") return is_in_a || is_in_b;
  throw UnspecifiedCall("an unknown operation");
}

Definition SetOperation(bool is_a_sparse, bool is_b_sparse) {
  return [=](const Call& call) {
    const DenseSets a(call, 0, is_a_sparse), b(call, is_a_sparse ? 3 : 1, is_b_sparse);
    Require(a.groups() == b.groups(), "the sizes before the last differ");
    const std::string operation = call.node.String("set_operation");
    SparseArray result{{}, {a.dtype()}, Joined(a.groups(), {0})};
    ForEachIndex(a.groups(), [&](const Index& group) {
      const std::vector<Element> in_a = a.Members(group), in_b = b.Members(group);
      std::vector<Element> set;
      for (const std::vector<Element>* operand : {&in_a, &in_b}) {
        for (const Element& member : *operand) {
          if (IsInResultSet(operation, HasMember(in_a, member), HasMember(in_b, member)))
            InsertMember(set, member);
        }
      }
      for (std::int64_t column = 0; column < std::ssize(set); ++column) {
        result.places.push_back(Joined(group, {column}));
        result.values.elements.push_back(set[column]);
      }
      result.shape.back() = std::max<std::int64_t>(result.shape.back(), std::ssize(set));
    });
    result.values.shape = {std::ssize(result.places)};
    return result.Parts();
  };
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Sparse matrices of shape [2, 3] whose indices are out of order or out of range.
std::vector<SparsePattern> InvalidSetPatterns() {
  return {{{2, 3}, {{1, 0}, {0, 1}}}, {{2, 3}, {{0, 1}, {1, 3}}}};
}

void SetSizeCases(CaseSet& cases) {
  for (const SparsePattern& pattern : UsualPatterns(cases, 2))
    cases.Add(pattern.With(Fill::kWhole));
  cases.RepeatWithEachFlagFlipped({"validate_indices"});
  cases.Add(SparsePattern::Random(cases, {2, kShort}).With(Fill::kEdges));
  for (const SparsePattern& pattern : InvalidSetPatterns()) cases.Add(pattern.With(Fill::kWhole));
  cases.Add(MismatchedSparseMatrix());
}

Recipe SetOperationCases(bool is_a_sparse, bool is_b_sparse) {
  return [=](CaseSet& cases) {
    const auto add = [&](const SparsePattern& a, const SparsePattern& b, Fill fill,
                         const char* operation) {
      std::vector<Input> inputs = is_b_sparse ? b.With(fill) : std::vector{Data(b.shape, fill)};
      if (is_a_sparse) {
        inputs = a.With(fill, inputs);
      } else {
        inputs.insert(inputs.begin(), Data(a.shape, fill));
      }
      cases.Add(inputs, {{"set_operation", operation}});
    };
    const auto random = [&](const Shape& shape) { return SparsePattern::Random(cases, shape); };
    for (const char* operation : {"union", "a-b", "b-a", "intersection"}) {
      add(random({4, 5}), random({4, 3}), Fill::kWhole, operation);
      add(random({3, 2, 2}), random({3, 2, 3}), Fill::kWhole, operation);
      add(random({2, 19}), random({2, 19}), Fill::kEdges, operation);
      add(random({2, 3}), {{2, 0}}, Fill::kWhole, operation);
    }
    cases.RepeatWithEachFlagFlipped({"validate_indices"});
    add({{0, 2}}, {{0, 3}}, Fill::kWhole, "union");
    add(random({2, 3}), random({3, 3}), Fill::kWhole, "union");
    for (const SparsePattern& pattern : InvalidSetPatterns()) {
      if (is_a_sparse) add(pattern, random({2, 3}), Fill::kWhole, "union");
      if (is_b_sparse) add(random({2, 3}), pattern, Fill::kWhole, "union");
    }
  };
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs SparseSetOps() {
  constexpr Domain kSetMembers{kIntegers | kStrings, kFloats | kComplexes | kBools | kCompact,
                               "values that can be compared"};
  const auto operation = [&](std::string_view name, const ArgRoles& args) -> OpSpec {
    const bool is_a_sparse = args.inputs.front() == kIndices;
    const bool is_b_sparse = args.inputs.back() == kIndices;
    return {name,
            args.Gives(kIndices, kData, kIndices),
            kSetMembers,
            ShapeOfSetOperation,
            RunSetOperation,
            inputs::SetOperationCases(is_a_sparse, is_b_sparse),
            Judged(judge::SetOperation(is_a_sparse, is_b_sparse))};
  };
  return {
      {"SetSize", Takes(kIndices, kData, kIndices).Gives(kIndices), kSetMembers, ShapeOfSetSize,
       RunSetSize, inputs::SetSizeCases, Judged(judge::SizesOfSets)},
      operation("DenseToDenseSetOperation", Takes(kData, kData)),
      operation("DenseToSparseSetOperation", Takes(kData, kIndices, kData, kIndices)),
      operation("SparseToSparseSetOperation",
                Takes(kIndices, kData, kIndices, kIndices, kData, kIndices)),
  };
}

}  // namespace opcompat::kernels
