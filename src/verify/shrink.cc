#include "verify/shrink.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "verify/inputs/values.h"
#include "verify/tensor_parts.h"

namespace opcompat {
namespace {

// Longer axes are only halved, and larger tensors keep their values or take one for all.
constexpr std::int64_t kMaxTrimmedSize = 32;

using Places = std::vector<std::int64_t>;

Places PlacesBetween(std::int64_t begin, std::int64_t end) {
  Places places(end - begin);
  std::iota(places.begin(), places.end(), begin);
  return places;
}

std::vector<Places> CropsOf(std::int64_t size) {
  std::vector<Places> crops{PlacesBetween(0, size / 2), PlacesBetween(size / 2, size)};
  if (size > kMaxTrimmedSize) {
    // A multiple of every vector width, which keeps each element in its lane and out of the tail.
    crops.push_back(PlacesBetween(0, (size + 1) / 2 / 16 * 16 + 16));
    crops.push_back(PlacesBetween(size / 2 / 16 * 16, size));
  } else if (size > 2) {
    crops.insert(crops.end(), {PlacesBetween(0, size - 1), PlacesBetween(1, size)});
  }
  return crops;
}

judge::Real WithDigits(judge::Real value, int digits) {
  return std::strtold(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

// Simplest first.
std::vector<judge::Number> SimplerValues(judge::Number value) {
  std::vector<judge::Number> values{1, 0, 2, -1};
  for (const int digits : {1, 2, 3, 4}) {
    values.emplace_back(WithDigits(value.real(), digits), WithDigits(value.imag(), digits));
  }
  return values;
}

class Shrinker {
 public:
  Shrinker(Fault fault, const Retry& retry, int budget)
      : original_(fault.miss), best_(std::move(fault)), retry_(retry), budget_(budget) {}

  Fault Run() && {
    while (CropEqualAxes() || CropOneAxis()) continue;
    Level();
    for (std::size_t input = 0; input < best_.call.inputs.size(); ++input) Simplify(input);
    return std::move(best_);
  }

 private:
  bool Accepts(const OpCall& call) {
    if (budget_ == 0) return false;
    --budget_;
    std::optional<Fault> fault = retry_(call);
    if (!fault || fault->kind != best_.kind || fault->is_preexisting != best_.is_preexisting) {
      return false;
    }
    Miss least = original_;
    least.weight /= 2;
    least.ulps /= 2;
    if (least.IsWorseThan(fault->miss)) return false;
    best_ = *std::move(fault);
    return true;
  }

  // Axes of one size usually have to stay so.
  bool CropEqualAxes() {
    std::set<std::int64_t, std::greater<>> sizes;
    for (const Tensor& input : best_.call.inputs)
      sizes.insert(input.shape.begin(), input.shape.end());
    for (const std::int64_t size : sizes) {
      if (size < 2) break;
      for (const Places& places : CropsOf(size)) {
        OpCall call = best_.call;
        for (Tensor& input : call.inputs) {
          for (int axis = 0; axis < input.rank(); ++axis) {
            if (input.shape[axis] == size) input = PickAlong(input, axis, places);
          }
        }
        if (std::ssize(places) < size && Accepts(call)) return true;
      }
    }
    return false;
  }

  bool CropOneAxis() {
    const OpCall whole = best_.call;
    for (std::size_t input = 0; input < whole.inputs.size(); ++input) {
      const Tensor& tensor = whole.inputs[input];
      for (int axis = 0; axis < tensor.rank(); ++axis) {
        if (tensor.shape[axis] < 2) continue;
        for (const Places& places : CropsOf(tensor.shape[axis])) {
          OpCall call = whole;
          call.inputs[input] = PickAlong(tensor, axis, places);
          if (std::ssize(places) < tensor.shape[axis] && Accepts(call)) return true;
        }
      }
    }
    return false;
  }

  // A fault of the vector path needs many elements, but they can all be the one that fails.
  void Level() {
    OpCall call = best_.call;
    const auto place = static_cast<std::int64_t>(best_.miss.offset);
    for (Tensor& input : call.inputs) {
      if (input.rank() != 1 || place >= input.shape[0]) continue;
      input = PickAlong(input, 0, Places(input.shape[0], place));
    }
    if (call.inputs == best_.call.inputs || !Accepts(call)) return;
    while (CropEqualAxes()) continue;
  }

  // Equal elements are replaced together.
  void Simplify(std::size_t input) {
    const Tensor tensor = best_.call.inputs[input];
    if (tensor.dtype == pb::DT_STRING || tensor.size() > kMaxTrimmedSize) return;
    const std::size_t size = ElementSize(tensor.dtype);
    const auto bytes_at = [&](std::int64_t offset) {
      return std::span(tensor.bytes).subspan(offset * size, size);
    };
    for (std::int64_t offset = 0; offset < tensor.size(); ++offset) {
      Places alike = PlacesBetween(0, tensor.size());
      std::erase_if(alike,
                    [&](auto at) { return !std::ranges::equal(bytes_at(at), bytes_at(offset)); });
      if (alike.front() != offset) continue;
      for (const judge::Number value : SimplerValues(judge::Load(tensor, offset))) {
        if (!inputs::TensorWith(tensor.dtype, {}, {value})) continue;
        OpCall call = best_.call;
        for (const std::int64_t at : alike) judge::Store(call.inputs[input], at, value);
        if (call.inputs == best_.call.inputs || Accepts(call)) break;
      }
    }
  }

  Miss original_;
  Fault best_;
  const Retry& retry_;
  int budget_;
};

}  // namespace

Fault Shrink(Fault fault, const Retry& retry, int budget) {
  return Shrinker(std::move(fault), retry, budget).Run();
}

}  // namespace opcompat
