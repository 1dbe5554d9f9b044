#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/core/context.h"
#include "kernels/inputs/case_set.h"
#include "kernels/judge/definitions.h"

// What the ops on strings have in common.
namespace opcompat::kernels {

Tensor TextTensor(Shape shape, std::vector<std::string> strings);

// Applies `change` to each string.
Tensor ChangeEachText(Tensor tensor, const std::function<std::string(const std::string&)>& change);

// The bytes that count as white space.
inline constexpr std::string_view kAsciiWhitespace = " \t\n\v\f\r";

}  // namespace opcompat::kernels

namespace opcompat::judge {

inline Element TextElement(std::string text) { return {.text = std::move(text)}; }

// An array of the same shape as `input`, with `element` of each of its strings.
Array ForEachText(const Array& input, pb::DataType dtype,
                  const std::function<Element(const std::string&)>& element);

// The texts with `separator` between them.
std::string TextsWithSeparator(const std::vector<std::string>& texts, const std::string& separator);

inline bool IsWhitespaceByte(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

std::string_view WithoutOuterWhitespace(std::string_view text);

// The low `width` bits of `value` as the digits '0' and '1', highest first, and the reverse.
std::string BinaryDigitsOf(std::uint64_t value, int width);
std::uint64_t ValueOfBinaryDigits(const std::string& digits);

}  // namespace opcompat::judge

namespace opcompat::inputs {

Input TextVector(std::vector<std::string> texts);
Input TextScalar(std::string text);

// Strings that differ from each other, so that a wrong order shows.
Input DistinctTexts(const Shape& shape);

// Strings of any bytes, with these lengths.
std::vector<std::string> RandomByteStrings(CaseSet& cases, const std::vector<int>& lengths);

}  // namespace opcompat::inputs
