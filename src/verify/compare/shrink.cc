#include "verify/compare/shrink.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "kernels/inputs/tensor_slices.h"
#include "kernels/inputs/values.h"

namespace opcompat {
namespace {

// Longer axes are only halved, and larger tensors keep their values or take one for all.
constexpr std::int64_t kMaxTrimmedSize = 32;

using Positions = std::vector<std::int64_t>;

Positions PositionsBetween(std::int64_t begin, std::int64_t end) {
  Positions positions(end - begin);
  std::iota(positions.begin(), positions.end(), begin);
  return positions;
}

std::vector<Positions> CropsOf(std::int64_t size) {
  std::vector<Positions> crops{PositionsBetween(0, size / 2), PositionsBetween(size / 2, size)};
  if (size > kMaxTrimmedSize) {
    // A multiple of every vector width, which keeps each element in its lane and out of the tail.
    crops.push_back(PositionsBetween(0, (size + 1) / 2 / 16 * 16 + 16));
    crops.push_back(PositionsBetween(size / 2 / 16 * 16, size));
  } else if (size > 2) {
    crops.insert(crops.end(), {PositionsBetween(0, size - 1), PositionsBetween(1, size)});
  }
  return crops;
}

judge::Real WithDigits(judge::Real value, int digits) {
  return std::strtold(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

// Simplest first.
std::vector<judge::Number> SimplerValues(judge::Number value) {
  std::vector<judge::Number> values{1, 0, 2, -1};
  const judge::Real largest = std::min(std::abs(value.real()), 1e9L);
  for (int exponent = 1; std::pow(10.0L, exponent) <= largest; ++exponent) {
    values.emplace_back(std::copysign(std::pow(10.0L, exponent), value.real()));
  }
  for (const int digits : {1, 2, 3, 4}) {
    values.emplace_back(WithDigits(value.real(), digits), WithDigits(value.imag(), digits));
  }
  return values;
}

struct Slot {
  std::size_t input;
  std::int64_t offset;
};

// A fault may hang on two values being equal, so such elements are replaced together.
std::vector<std::vector<Slot>> EqualElementsOf(const OpCall& call) {
  std::map<std::pair<pb::DataType, std::vector<std::uint8_t>>, std::size_t> positions;
  std::vector<std::vector<Slot>> groups;
  for (std::size_t input = 0; input < call.inputs.size(); ++input) {
    Tensor flat = call.inputs[input];
    if (flat.dtype == pb::DT_STRING || flat.size() > kMaxTrimmedSize) continue;
    flat.shape = {flat.size()};
    for (std::int64_t offset = 0; offset < flat.size(); ++offset) {
      const auto [at, is_new] =
          positions.try_emplace({flat.dtype, PickAlong(flat, 0, {offset}).bytes}, groups.size());
      if (is_new) groups.emplace_back();
      groups[at->second].push_back({input, offset});
    }
  }
  return groups;
}

class Shrinker {
 public:
  Shrinker(Fault fault, const Retry& retry, int budget)
      : original_(fault.worst), best_(std::move(fault)), retry_(retry), budget_(budget) {}

  Fault Run() && {
    KeepOnlyWrongElement();
    while (CropEqualAxes() || CropOneAxis()) continue;
    RepeatWrongElement();
    for (std::size_t input = 0; input < best_.call.inputs.size(); ++input) FillWithOnes(input);
    for (const std::vector<Slot>& alike : EqualElementsOf(best_.call)) Simplify(alike);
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
    if (fault->kind == Fault::Kind::kRefusal && fault->what != best_.what) return false;
    if (fault->kind == Fault::Kind::kChangedResult && best_.IsWorseThan(*fault)) return false;
    WrongElement least = original_;
    // A result with no right digit is as bad as any.
    least.weight = (least.is_gross ? std::min(least.weight, 1.0) : least.weight) / 2;
    if (least.IsWorseThan(fault->worst)) return false;
    best_ = *std::move(fault);
    return true;
  }

  // For an elementwise op this saves all the cropping, in which XLA would compile each new length.
  void KeepOnlyWrongElement() {
    OpCall call = best_.call;
    const auto position = static_cast<std::int64_t>(best_.worst.offset);
    for (Tensor& input : call.inputs) {
      if (input.rank() == 1 && position < input.shape[0]) input = PickAlong(input, 0, {position});
    }
    if (call.inputs != best_.call.inputs) Accepts(call);
  }

  // Axes of one size usually have to stay so.
  bool CropEqualAxes() {
    std::set<std::int64_t, std::greater<>> sizes;
    for (const Tensor& input : best_.call.inputs)
      sizes.insert(input.shape.begin(), input.shape.end());
    for (const std::int64_t size : sizes) {
      if (size < 2) break;
      for (const Positions& positions : CropsOf(size)) {
        OpCall call = best_.call;
        for (Tensor& input : call.inputs) {
          for (int axis = 0; axis < input.rank(); ++axis) {
            if (input.shape[axis] == size) input = PickAlong(input, axis, positions);
          }
        }
        if (std::ssize(positions) < size && Accepts(call)) return true;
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
        for (const Positions& positions : CropsOf(tensor.shape[axis])) {
          OpCall call = whole;
          call.inputs[input] = PickAlong(tensor, axis, positions);
          if (std::ssize(positions) < tensor.shape[axis] && Accepts(call)) return true;
        }
      }
    }
    return false;
  }

  // A fault of the vector path needs many elements, but they can all be the one that fails.
  void RepeatWrongElement() {
    OpCall call = best_.call;
    const auto position = static_cast<std::int64_t>(best_.worst.offset);
    for (Tensor& input : call.inputs) {
      if (input.rank() != 1 || position >= input.shape[0]) continue;
      input = PickAlong(input, 0, Positions(input.shape[0], position));
    }
    if (call.inputs == best_.call.inputs || !Accepts(call)) return;
    while (CropEqualAxes()) continue;
  }

  // For an input whose values do not matter. Integers may be sizes or axes, which do.
  void FillWithOnes(std::size_t input) {
    OpCall call = best_.call;
    Tensor& tensor = call.inputs[input];
    if (judge::FloatFormatOf(tensor.dtype) == nullptr) return;
    for (std::int64_t offset = 0; offset < tensor.size(); ++offset) judge::Store(tensor, offset, 1);
    if (call.inputs != best_.call.inputs) Accepts(call);
  }

  void Simplify(const std::vector<Slot>& alike) {
    const Tensor first = best_.call.inputs[alike[0].input];
    for (const judge::Number value : SimplerValues(judge::Load(first, alike[0].offset))) {
      if (!inputs::TensorWith(first.dtype, {}, {value})) continue;
      OpCall call = best_.call;
      for (const Slot& slot : alike) judge::Store(call.inputs[slot.input], slot.offset, value);
      if (call.inputs == best_.call.inputs || Accepts(call)) return;
    }
  }

  WrongElement original_;
  Fault best_;
  const Retry& retry_;
  int budget_;
};

}  // namespace

Fault Shrink(Fault fault, const Retry& retry, int budget) {
  return Shrinker(std::move(fault), retry, budget).Run();
}

}  // namespace opcompat
