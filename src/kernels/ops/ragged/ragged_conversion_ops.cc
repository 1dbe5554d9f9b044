#include "base/text.h"
#include "kernels/core/algorithms/index_tuples.h"
#include "kernels/op_family.h"
#include "kernels/ops/ragged/nested_splits.h"

namespace opcompat::kernels {
namespace {

// Where the values of a ragged tensor lie along its first axis and its ragged ones.
struct RaggedPlaces {
  // The index of each value.
  std::vector<Indices> indices{};
  // The smallest sizes that hold every row.
  Shape bounds{};
};

RaggedPlaces PlacesOfValues(const std::vector<Indices>& nested_splits) {
  RaggedPlaces places{.bounds = {std::ssize(nested_splits[0]) - 1}};
  for (const Int row : Sequence(places.bounds[0])) places.indices.push_back({row});
  for (const Indices& splits : nested_splits) {
    std::vector<Indices> items;
    Int longest = 0;
    for (std::size_t row = 0; row < places.indices.size(); ++row) {
      for (Int i = 0; i < splits[row + 1] - splits[row]; ++i) {
        items.push_back(Chain(places.indices[row], {i}));
        longest = std::max(longest, i + 1);
      }
    }
    places.indices = std::move(items);
    places.bounds.push_back(longest);
  }
  return places;
}

Shapes ShapeOfRaggedToSparse(const ShapeContext& context) {
  const int count = context.input_count() - 1;
  const MaybeShape values = ShapeOfRaggedValues(context, count);
  const Int size = values ? ProductOf(*values) : kUnknownSize;
  const Int rank = values ? count + RankOf(*values) : kUnknownSize;
  return {Shape{size, rank}, Shape{size}, Shape{rank}};
}

Tensors RunRaggedToSparse(const KernelContext& context) {
  const Tensor& values = context.inputs.back();
  const RaggedPlaces places =
      PlacesOfValues(ReadNestedSplits(context, static_cast<int>(context.inputs.size()) - 1));
  const Shape inner = Tail(values.shape, 1);
  const Int width = ProductOf(inner);
  Indices indices;
  for (Int offset = 0; offset < values.size(); ++offset) {
    indices = Chain(std::move(indices), places.indices[offset / width]);
    for (int axis = 0; axis < RankOf(inner); ++axis)
      indices.push_back(offset / ProductOf(Tail(inner, axis + 1)) % inner[axis]);
  }
  return {IndexTensor(context.dtype(0), context.shape(0), indices),
          Reshaped(values, context.shape(1)),
          IndexTensor(context.dtype(2), context.shape(2), Chain(places.bounds, inner))};
}

// The inputs of RaggedTensorToTensor.
enum DenseInput { kWantedShape, kFlatValues, kDefaultValue, kFirstPartition };

// What each partition input holds. The number of rows comes first if, and only if, row ids follow.
std::vector<std::string> PartitionTypes(const OpNode& node, Int count) {
  const pb::AttrValue* attr = node.Find("row_partition_types");
  if (attr == nullptr) throw MissingAttr("attr 'row_partition_types' has no value");
  std::vector<std::string> types(attr->list().s().begin(), attr->list().s().end());
  MergeSizes(std::ssize(types), AtLeast(count, 1, "the number of partitions"),
             "the numbers of partition types and tensors");
  const bool has_row_count =
      count > 1 && types[0] == "FIRST_DIM_SIZE" && types[1] == "VALUE_ROWIDS";
  for (Int i = has_row_count ? 1 : 0; i < count; ++i) {
    if (types[i] != "ROW_SPLITS" && (types[i] != "VALUE_ROWIDS" || i == 0))
      throw InvalidInput("partition {} cannot have the type '{}'", i, Printable(types[i]));
  }
  return types;
}

Shapes ShapeOfRaggedToDense(const ShapeContext& context) {
  // The first axis, and one for each partition that is not the number of rows.
  Shape outer{kUnknownSize};
  int input = kFirstPartition;
  for (const std::string& type :
       PartitionTypes(context.node(), context.input_count() - kFirstPartition)) {
    const Shape partition = context.WithRank(input++, type == "FIRST_DIM_SIZE" ? 0 : 1);
    if (!partition.empty()) outer.push_back(kUnknownSize);
  }
  MaybeShape shape = context.WithRankAtLeast(kFlatValues, 1);
  if (shape) {
    const Shape inner = Tail(*shape, 1);
    shape = Chain(outer, *MergeShapes(inner, BroadcastShapes(context.shape(kDefaultValue), inner),
                                      "the shapes of a value and of the broadcast default"));
  }
  // A scalar or an empty vector leaves the whole shape open, and -1 leaves one size open.
  const MaybeShape form = context.WithRankAtMost(kWantedShape, 1);
  const Indices wanted = context.Constant(kWantedShape).value_or(Indices{});
  for (const Int size : wanted)
    AtLeast(size, kUnknownSize, "each size in " + context.Name(kWantedShape));
  if (wanted.empty() || form->empty()) return {shape};
  return {MergeShapes(shape, wanted, "the ragged tensor's shape and the requested one")};
}

Indices SplitsOfRowIds(const Indices& row_ids, Int rows) {
  if (!std::is_sorted(row_ids.begin(), row_ids.end()))
    throw InvalidInput("the row ids must be sorted");
  Indices splits(NumElements({AddSizes(rows, 1)}));
  for (const Int row : row_ids) ++splits[CheckIndex(row, rows) + 1];
  std::partial_sum(splits.begin(), splits.end(), splits.begin());
  return splits;
}

std::vector<Indices> PartitionsAsSplits(const KernelContext& context) {
  std::vector<Indices> nested_splits;
  Int rows = 0;
  int input = kFirstPartition;
  for (const std::string& type :
       PartitionTypes(context.node, std::ssize(context.inputs) - kFirstPartition)) {
    const Indices given = IndicesIn(context.inputs[input++]);
    if (type != "FIRST_DIM_SIZE")
      nested_splits.push_back(type == "ROW_SPLITS" ? given : SplitsOfRowIds(given, rows));
    rows = type == "VALUE_ROWIDS" || given.empty() ? std::ssize(given)
                                                   : AtLeast(given.back(), 0, "a number of rows");
  }
  CheckNestedSplits(nested_splits, context.inputs[kFlatValues].shape[0]);
  return nested_splits;
}

Tensors RunRaggedToDense(const KernelContext& context) {
  const Tensor& values = context.inputs[kFlatValues];
  const RaggedPlaces places = PlacesOfValues(PartitionsAsSplits(context));
  Shape outer = Head(context.shape(), RankOf(places.bounds));
  for (std::size_t axis = 0; axis < outer.size(); ++axis) {
    if (!IsKnown(outer[axis])) outer[axis] = places.bounds[axis];
  }
  // The default value is appended to the values as one more row.
  const Shape inner = Tail(values.shape, 1), shape = Chain(outer, inner);
  const Tensor filler = Broadcast(context.inputs[kDefaultValue], inner);
  if (NumElements(shape) == 0) return {Tensor::Zeros(values.dtype, shape)};
  Indices rows(NumElements(outer), values.shape[0]);
  for (Int value = 0; value < values.shape[0]; ++value) {
    const Indices& index = places.indices[value];
    if (!std::equal(index.begin(), index.end(), outer.begin(), std::less())) continue;
    Int offset = 0;
    for (std::size_t axis = 0; axis < outer.size(); ++axis)
      offset = offset * outer[axis] + index[axis];
    rows[offset] = value;
  }
  return {Take(EndToEnd({&values, &filler}), RowOffsets(rows, filler.size()), shape)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The entries are the elements of the dense form that lie inside a row, in row-major order.
Arrays RaggedToSparse(const Call& call) {
  const RaggedArray ragged(call, call.inputs.size() - 1);
  const Shape shape = ragged.BoundingShape();
  Array indices{pb::DT_INT64, {0, std::ssize(shape)}}, values{ragged.values.dtype};
  ForEachIndex(shape, [&](const Index& index) {
    const Element* element = ragged.Find(index);
    if (element == nullptr) return;
    values.elements.push_back(*element);
    for (const std::int64_t position : index) indices.elements.push_back(Position(position));
    ++indices.shape[0];
  });
  values.shape = {indices.shape[0]};
  return {indices, values, Build(pb::DT_INT64, {std::ssize(shape)}, [&](const Index& axis) {
            return Position(shape[axis[0]]);
          })};
}

// A row starts after all the items of earlier rows.
Index RowStarts(const Index& row_ids, std::int64_t rows) {
  Require(std::ranges::is_sorted(row_ids) && IsInside(row_ids, Shape(row_ids.size(), rows)),
          "the row ids are out of order or out of range");
  Index starts(NumElements({rows + 1}));
  for (std::int64_t row = 0; row <= rows; ++row)
    starts[row] = std::ranges::lower_bound(row_ids, row) - row_ids.begin();
  return starts;
}

RaggedArray PartitionedValues(const Call& call) {
  const pb::AttrValue* attr = call.node.Find("row_partition_types");
  Require(attr != nullptr && attr->list().s_size() == std::ssize(call.inputs) - 3,
          "each partition needs a type");
  std::vector<Index> nested_splits;
  std::optional<std::int64_t> rows;
  std::size_t input = 3;
  for (const std::string& type : attr->list().s()) {
    const Array& partition = call[input++];
    if (type == "FIRST_DIM_SIZE" && !rows) {
      rows = IntegerScalar(partition);
      continue;
    }
    Require(type == "ROW_SPLITS" || (type == "VALUE_ROWIDS" && rows),
            "a partition has the wrong type");
    nested_splits.push_back(type == "ROW_SPLITS" ? IntegerVector(partition)
                                                 : RowStarts(IntegerVector(partition), *rows));
    Require(!nested_splits.back().empty(), "a partition is empty");
    rows = nested_splits.back().back();
  }
  return {nested_splits, call[1]};
}

Array RaggedToDense(const Call& call) {
  const RaggedArray ragged = PartitionedValues(call);
  const Shape inner = From(call[1].shape, 1);
  Require(BroadcastShape(call[2].shape, inner) == inner, "the default is larger than a value");
  Shape shape = ragged.BoundingShape();
  if (call[0].rank() > 0 && !call[0].elements.empty()) {
    const Index wanted = IntegerVector(call[0]);
    Require(wanted.size() == shape.size(), "the shape has the wrong rank");
    std::ranges::transform(wanted, shape, shape.begin(), [](std::int64_t size, std::int64_t bound) {
      return size == -1 ? bound : size;
    });
    Require(From(shape, std::ssize(shape) - std::ssize(inner)) == inner,
            "a dense dimension cannot change");
  }
  return Build(call[1].dtype, shape, [&](const Index& index) {
    const Element* element = ragged.Find(index);
    return element != nullptr ? *element : call[2].BroadcastAt(index);
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void RaggedToSparseCases(CaseSet& cases) {
  cases.Add({Vector({0, 2, 2, 19, 20}), EdgeData({20})});
  cases.Add({Vector({0, 0, 2, 4}), Vector({0, 1, 1, 4, 6}), Data({6})});
  cases.Add({Vector({0, 2, 3}), Vector({0, 0, 2, 3}), Vector({0, 1, 1, 3}), Data({3, 2})});
  cases.Add({Vector({0, 1, 3}), Data({3, 2, 3})});
  cases.Add({Vector({0, 0, 0}), Data({0})});
  cases.Add({Vector({0}), Data({0, 2})});
  cases.Add({Vector({0, 2}), Data({2, 0})});
  for (const Input& splits : {Vector({0, 3, 2, 3}), Vector({1, 3}), Vector({0, 4}), Vector({})})
    cases.Add({splits, Data({3})});
}

void RaggedToDenseCases(CaseSet& cases) {
  const auto add = [&](const std::vector<Input>& inputs, const std::vector<const char*>& types) {
    pb::AttrValue attr;
    for (const char* type : types) attr.mutable_list()->add_s(type);
    cases.Add(inputs, {{"row_partition_types", attr}});
  };
  const char *splits = "ROW_SPLITS", *ids = "VALUE_ROWIDS", *rows = "FIRST_DIM_SIZE";
  const Input any = Scalar(-1), filler = Data({});
  // The natural shape, and others that pad or crop each axis.
  for (const Input& shape :
       {any, Vector({-1, 2}), Vector({6, 5}), Vector({2, -1}), Vector({3, 0})}) {
    add({shape, EdgeData({6}), filler, Vector({0, 3, 3, 4, 6, 6})}, {splits});
    add({shape, EdgeData({6}), filler, Scalar(5), Vector({0, 0, 0, 2, 3, 3})}, {rows, ids});
  }
  for (const Input& shape : {any, Vector({2, 1, 2}), Vector({4, 3, -1})}) {
    add({shape, Data({6}), filler, Vector({0, 2, 2, 4}), Vector({0, 1, 1, 4, 6})},
        {splits, splits});
    add({shape, Data({6}), filler, Scalar(3), Vector({0, 0, 2, 2}), Vector({0, 2, 2, 2, 3, 3})},
        {rows, ids, ids});
    add({shape, Data({6}), filler, Vector({0, 2, 2, 4}), Vector({0, 2, 2, 2, 3, 3})},
        {splits, ids});
  }
  for (const Shape& shape : std::vector<Shape>{{}, {3}, {2, 1}, {2, 3}, {2}})
    add({any, Data({3, 2, 3}), EdgeData(shape), Vector({0, 1, 1, 3})}, {splits});
  add({Vector({2, 2}), Data({0}), filler, Vector({0, 0})}, {splits});
  add({any, Data({0}), filler, Scalar(2), Vector({})}, {rows, ids});
  add({any, Data({0}), filler, Vector({0})}, {splits});
  add({Vector({-1, -1, 3}), Data({2, 2}), filler, Vector({0, 2})}, {splits});
  add({Vector({2}), Data({2}), filler, Vector({0, 2})}, {splits});
  add({any, Data({2}), filler, Vector({0, 0})}, {ids});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs RaggedConversionOps() {
  return {
      {"RaggedTensorToSparse", Takes(kIndexList, kData).Gives(kIndices, kData, kIndices), kAnyValue,
       ShapeOfRaggedToSparse, RunRaggedToSparse, inputs::RaggedToSparseCases,
       Judged(judge::RaggedToSparse)},
      {"RaggedTensorToTensor", Takes(kIndices, kData, kData, kIndexList).Gives(kData), kAnyValue,
       ShapeOfRaggedToDense, RunRaggedToDense, inputs::RaggedToDenseCases,
       Judged(judge::RaggedToDense)},
  };
}

}  // namespace opcompat::kernels
