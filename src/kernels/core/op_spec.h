#pragma once

#include <string_view>
#include <vector>

#include "kernels/core/context.h"
#include "kernels/core/domains.h"
#include "kernels/inputs/case_set.h"
#include "kernels/judge/elementwise.h"

namespace opcompat::kernels {

using ShapeFunction = Shapes (*)(const ShapeContext&);
using KernelFunction = Tensors (*)(const KernelContext&);

// What an input or output arg holds, which decides the dtypes that it can have.
enum ArgRole {
  kData,       // Values in the op's domain. All such args of an op have one dtype.
  kDataList,   // A list of kData tensors.
  kOwnDtype,   // Values in the op's domain, whose dtype may differ from that of the other args.
  kIndices,    // Integer indices, axes or sizes.
  kIndexList,  // A list of kIndices tensors.
  kText,       // Strings, whatever the op's domain.
  kBoolean,    // Bools.
  kFloating,   // Real floating-point numbers, whatever the op's domain.
};

// The args that a kernel was written for, as in Takes(kData, kIndices).Gives(kData).
struct ArgRoles {
  std::vector<ArgRole> inputs{};
  // Further inputs, which only some versions of the op have.
  std::vector<ArgRole> optional_inputs{};
  std::vector<ArgRole> outputs{};

  template <typename... Roles>
  ArgRoles MayTake(Roles... roles) const {
    return {inputs, {roles...}, outputs};
  }
  template <typename... Roles>
  ArgRoles Gives(Roles... roles) const {
    return {inputs, optional_inputs, {roles...}};
  }
};

template <typename... Roles>
ArgRoles Takes(Roles... roles) {
  return {.inputs = {roles...}};
}

// Where the expected results of an op come from.
enum class Basis {
  kJudge,  // A second formula, in exact integers, long doubles or Boost.Math.
  kLaw,    // An identity, such as Q R = A, or a sparse op against the dense one.
};

// How an op's results are checked. It must not share the kernel's formula.
struct Check {
  Basis basis = Basis::kJudge;
  judge::Definition definition{};
  // Optional. It decides the elements for which the definition has several right results.
  judge::Law law{};
};

// `definition` is a judge::Definition, a function that gives the op's one output, or the
// judge::Formula of an elementwise op.
template <typename Function>
Check Judged(Function definition, judge::Law law = {}) {
  if constexpr (std::is_convertible_v<Function, judge::Definition>) {
    return {Basis::kJudge, std::move(definition), std::move(law)};
  } else if constexpr (std::is_convertible_v<Function, judge::Formula>) {
    return Judged(judge::Elementwise(std::move(definition)), std::move(law));
  } else {
    return Judged(judge::Single(std::move(definition)), std::move(law));
  }
}

// The same, where the definition rests on other ops, or leaves the values to `law`.
template <typename Function>
Check ByLaw(Function definition, judge::Law law = {}) {
  Check check = Judged(std::move(definition), std::move(law));
  check.basis = Basis::kLaw;
  return check;
}

// One record of the table of ops: all that we know about an op.
struct OpSpec {
  std::string_view name;
  ArgRoles args;
  Domain domain;
  // Throws InvalidInput for any wrong input shape, and for a wrong value in an input that it reads.
  ShapeFunction infer;
  KernelFunction run;
  inputs::Recipe cases{};
  Check check{};

  // Completes a record that a helper such as Unary has made, which may come with its own cases.
  OpSpec CheckedBy(Check own_check, inputs::Recipe own_cases = {}) const {
    OpSpec checked = *this;
    checked.check = std::move(own_check);
    if (own_cases) checked.cases = std::move(own_cases);
    return checked;
  }
};

using OpSpecs = std::vector<OpSpec>;

}  // namespace opcompat::kernels
