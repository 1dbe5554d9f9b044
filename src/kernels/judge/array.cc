#include "kernels/judge/array.h"

#include <algorithm>
#include <utility>

namespace opcompat::judge {

std::size_t OffsetOf(const Index& index, const Shape& shape) {
  std::size_t offset = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    offset = offset * shape[axis] + index.at(axis);
  }
  return offset;
}

const Element& Array::At(const Index& index) const { return elements.at(OffsetOf(index, shape)); }

Element& Array::At(const Index& index) { return elements.at(OffsetOf(index, shape)); }

const Element& Array::BroadcastAt(const Index& index) const {
  const std::size_t skipped = index.size() - shape.size();
  std::size_t offset = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != 1) offset = offset * shape[axis] + index[skipped + axis];
  }
  return elements.at(offset);
}

Element Either(Element usual, Element other, ToleratedDeviation deviation) {
  if (usual.other_choice) other = Either(*usual.other_choice, std::move(other));
  if (deviation != ToleratedDeviation::kNone) usual.tolerated = deviation;
  usual.other_choice = std::make_shared<const Element>(std::move(other));
  return usual;
}

Array ArrayOf(const Tensor& tensor) {
  Array array{tensor.dtype, tensor.shape};
  const std::int64_t size = tensor.size();
  array.elements.reserve(size);
  for (std::int64_t offset = 0; offset < size; ++offset) {
    Element& element = array.elements.emplace_back();
    if (tensor.dtype == pb::DT_STRING) {
      element.text = tensor.strings[offset];
    } else {
      element.value = Load(tensor, offset);
    }
  }
  return array;
}

Tensor TensorOf(const Array& array) {
  Tensor tensor = Tensor::Zeros(array.dtype, array.shape);
  for (std::int64_t offset = 0; offset < std::ssize(array.elements); ++offset) {
    const Element& element = array.elements[offset];
    if (array.dtype == pb::DT_STRING) {
      tensor.strings[offset] = element.text;
    } else if (element.IsSpecified()) {
      Store(tensor, offset, element.value);
    }
  }
  return tensor;
}

void ForEachIndex(const Shape& shape, const std::function<void(const Index&)>& visit) {
  Index index(shape.size());
  for (std::int64_t left = NumElements(shape); left > 0; --left) {
    visit(index);
    for (std::size_t axis = shape.size(); axis-- > 0 && ++index[axis] == shape[axis];) {
      index[axis] = 0;
    }
  }
}

Array Build(pb::DataType dtype, Shape shape, const std::function<Element(const Index&)>& element) {
  Array array{dtype, std::move(shape)};
  array.elements.reserve(NumElements(array.shape));
  ForEachIndex(array.shape, [&](const Index& index) { array.elements.push_back(element(index)); });
  return array;
}

Array Transposed(const Array& array, const Index& permutation) {
  Shape shape;
  for (const std::int64_t axis : permutation) shape.push_back(array.shape.at(axis));
  return Build(array.dtype, shape, [&](const Index& index) {
    Index source(index.size());
    for (std::size_t axis = 0; axis < index.size(); ++axis) source[permutation[axis]] = index[axis];
    return array.At(source);
  });
}

bool CanBroadcast(const Shape& a, const Shape& b) {
  for (auto x = a.rbegin(), y = b.rbegin(); x != a.rend() && y != b.rend(); ++x, ++y) {
    if (*x != *y && *x != 1 && *y != 1) return false;
  }
  return true;
}

Shape BroadcastShape(const Shape& a, const Shape& b) {
  if (!CanBroadcast(a, b)) throw InvalidInput("the shapes do not broadcast");
  if (a.size() < b.size()) return BroadcastShape(b, a);
  Shape shape = a;
  std::transform(b.rbegin(), b.rend(), a.rbegin(), shape.rbegin(),
                 [](std::int64_t x, std::int64_t y) { return x == 1 ? y : x; });
  return shape;
}

Index Part(const Index& index, std::int64_t begin, std::int64_t end) {
  if (begin < 0 || end < begin || end > std::ssize(index)) throw InvalidInput("a rank is too low");
  return {index.begin() + begin, index.begin() + end};
}

Index From(const Index& index, std::int64_t begin) { return Part(index, begin, std::ssize(index)); }

Index Joined(Index first, const Index& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Index Inserted(Index index, std::int64_t axis, std::int64_t value) {
  index.insert(index.begin() + axis, value);
  return index;
}

Index Erased(Index index, std::int64_t axis) {
  index.erase(index.begin() + axis);
  return index;
}

Index Replaced(Index index, std::int64_t axis, std::int64_t value) {
  index.at(axis) = value;
  return index;
}

bool IsInside(const Index& index, const Shape& shape) {
  return std::ranges::equal(
      index, shape, [](std::int64_t at, std::int64_t size) { return at >= 0 && at < size; });
}

}  // namespace opcompat::judge
