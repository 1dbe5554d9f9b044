#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "kernels/inputs/cases.h"
#include "kernels/inputs/values.h"

// How the table of ops lists its cases.
namespace opcompat::inputs {

// An input whose dtype is yet to be read from the OpDef.
struct Input {
  Shape shape{};
  // A single number stands for every element.
  std::variant<Fill, std::vector<judge::Number>, Tensor> content{};
};

Input Data(Shape shape, Fill fill = Fill::kOrdinary);
Input Values(Shape shape, std::vector<judge::Number> values);
Input Vector(std::initializer_list<judge::Real> values);
Input Matrix(std::int64_t columns, std::initializer_list<judge::Real> values);
// A vector of sizes, axes or indices.
Input SizesInput(const Shape& sizes);
Input Scalar(judge::Real value);
Input Strings(const Shape& shape, std::vector<std::string> values);
// Every element is `value`, rounded to the dtype.
Input Constant(Shape shape, judge::Real value);

struct Attr {
  Attr(const char* name, bool value);
  Attr(const char* name, int value);
  Attr(const char* name, float value);
  Attr(const char* name, const char* value);
  Attr(const char* name, const Shape& values);
  // For an attr of any other type.
  Attr(const char* name, pb::AttrValue value);

  std::string_view name;
  pb::AttrValue value;
};
using Attrs = std::vector<Attr>;

struct Sample {
  std::vector<Input> inputs;
  Attrs attrs{};
};

// Gives a call in which the op adds up `count` copies of `term`.
using LongSum = std::function<Sample(std::int64_t count, judge::Real term)>;

class CaseSet {
 public:
  CaseSet(std::string_view reference, const OpNode& node, std::uint32_t seed);

  // The case is left out if an input's dtype cannot hold one of its values. It is also left out,
  // and listed in `misfits`, if the OpDef lacks one of its attrs, attr values or inputs.
  void Add(const std::vector<Input>& inputs, const Attrs& attrs = {});
  // For an elementwise op. Leaves out the places that have no specified result, where a kernel
  // might trap or never end.
  void AddElementwise(const std::vector<Input>& inputs, const Attrs& attrs = {});
  // For a unary op: every value of a dtype of one or two bytes.
  void AddSweep();
  // For an op that adds: sums that are long enough to stall or overflow a narrow accumulator. Call
  // it once for each direction in which the op adds. Keep the other sizes at 1 or 2.
  void AddLongSums(const LongSum& sample);

  // Repeats the first few cases with the other value of each of these bool attrs. An attr that
  // this version of the op lacks is skipped.
  void RepeatWithEachFlagFlipped(std::initializer_list<const char*> flags);

  // Whether the OpDef has this attr and allows its value, for cases that several ops share.
  bool Allows(const Attr& attr) const;

  const OpNode& node() const { return node_; }
  // Of the first input.
  pb::DataType dtype() const;
  Random& random() { return random_; }
  std::vector<Case> Take() { return std::move(cases_); }
  void OnLongSum(std::function<void(const LongSum&)> visit) { on_long_sum_ = std::move(visit); }
  const std::vector<std::string>& misfits() const { return misfits_; }

 private:
  bool TryAdd(const std::vector<Input>& inputs, const Attrs& attrs);

  std::string_view reference_;
  const OpNode& node_;
  Random random_;
  std::vector<Case> cases_;
  std::function<void(const LongSum&)> on_long_sum_;
  std::vector<std::string> misfits_;
};

// Adds the cases of one op.
using Recipe = std::function<void(CaseSet&)>;

// Visits what the op's recipe passes to AddLongSums.
void ForEachLongSum(std::string_view reference, const OpNode& node,
                    std::function<void(const LongSum&)> visit);

// Absent if `node` cannot express the call, or if a tensor is past the size limit.
std::optional<OpCall> MakeLongSum(const OpNode& node, const LongSum& sum, std::int64_t count,
                                  judge::Real term);

}  // namespace opcompat::inputs
