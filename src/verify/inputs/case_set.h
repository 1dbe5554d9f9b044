#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "verify/inputs/cases.h"
#include "verify/inputs/values.h"

// The words in which the files of this folder list their cases.
namespace opcompat::inputs {

// An input whose dtype is yet to be read from the OpDef.
struct Input {
  Shape shape{};
  std::variant<Fill, std::vector<judge::Number>, Tensor> content{};
};

Input Data(Shape shape, Fill fill = Fill::kOrdinary);
Input Values(Shape shape, std::vector<judge::Number> values);
Input Vector(std::initializer_list<judge::Real> values);
Input Matrix(std::int64_t columns, std::initializer_list<judge::Real> values);
Input Scalar(judge::Real value);

struct Attr {
  Attr(const char* name, bool value) : name(name), value(value) {}
  Attr(const char* name, int value) : name(name), value(std::int64_t{value}) {}
  Attr(const char* name, float value) : name(name), value(value) {}
  Attr(const char* name, const char* value) : name(name), value(std::string_view(value)) {}
  Attr(const char* name, Shape values) : name(name), value(std::move(values)) {}

  std::string_view name;
  std::variant<bool, std::int64_t, float, std::string_view, Shape> value;
};
using Attrs = std::vector<Attr>;

class CaseSet {
 public:
  CaseSet(std::string_view reference, const OpNode& node, std::uint32_t seed);

  // The case is left out if an input's dtype cannot hold one of its values. It is also left out,
  // and listed in `misfits`, if the OpDef lacks one of its attrs, attr values or inputs.
  void Add(const std::vector<Input>& inputs, const Attrs& attrs = {});
  // For an elementwise op. Leaves out the places that have no specified result, where a kernel
  // might trap or never end.
  void AddElementwise(const std::vector<Input>& inputs, const Attrs& attrs = {});
  void AddSweep();

  // Whether the OpDef has this attr and allows its value, for cases that several ops share.
  bool Allows(const Attr& attr) const;

  const OpNode& node() const { return node_; }
  // Of the first input.
  pb::DataType dtype() const;
  Random& random() { return random_; }
  std::vector<Case> Take() { return std::move(cases_); }
  const std::vector<std::string>& misfits() const { return misfits_; }

 private:
  bool TryAdd(const std::vector<Input>& inputs, const Attrs& attrs);

  std::string_view reference_;
  const OpNode& node_;
  Random random_;
  std::vector<Case> cases_;
  std::vector<std::string> misfits_;
};

using Recipe = std::function<void(CaseSet&)>;
using Recipes = std::map<std::string, Recipe, std::less<>>;

void SetRecipe(Recipes& recipes, std::initializer_list<const char*> ops, const Recipe& recipe);

void AddElementwiseRecipes(Recipes& recipes);
void AddReductionRecipes(Recipes& recipes);
void AddNetworkRecipes(Recipes& recipes);
void AddShapeRecipes(Recipes& recipes);
void AddMovementRecipes(Recipes& recipes);

}  // namespace opcompat::inputs
