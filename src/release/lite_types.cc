#include "release/lite_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace opcompat {
namespace {

// A type's position is its number.
constexpr std::array<LiteType, 19> kLiteTypes{{
    {"FLOAT32", pb::DT_FLOAT, 4},       {"FLOAT16", pb::DT_HALF, 2},
    {"INT32", pb::DT_INT32, 4},         {"UINT8", pb::DT_UINT8, 1},
    {"INT64", pb::DT_INT64, 8},         {"STRING", pb::DT_STRING, 0},
    {"BOOL", pb::DT_BOOL, 1},           {"INT16", pb::DT_INT16, 2},
    {"COMPLEX64", pb::DT_COMPLEX64, 8}, {"INT8", pb::DT_INT8, 1},
    {"FLOAT64", pb::DT_DOUBLE, 8},      {"COMPLEX128", pb::DT_COMPLEX128, 16},
    {"UINT64", pb::DT_UINT64, 8},       {"RESOURCE", pb::DT_RESOURCE, 0},
    {"VARIANT", pb::DT_VARIANT, 0},     {"UINT32", pb::DT_UINT32, 4},
    {"UINT16", pb::DT_UINT16, 2},       {"INT4", pb::DT_INT4, 0},
    {"BFLOAT16", pb::DT_BFLOAT16, 2},
}};

}  // namespace

const LiteType* FindLiteType(int number) {
  return number >= 0 && std::cmp_less(number, kLiteTypes.size()) ? &kLiteTypes[number] : nullptr;
}

std::optional<int> LiteTypeNamed(std::string_view name) {
  const auto* const found = std::ranges::find(kLiteTypes, name, &LiteType::name);
  if (found == kLiteTypes.end()) return std::nullopt;
  return static_cast<int>(found - kLiteTypes.begin());
}

std::string LiteTypeName(int number) {
  const LiteType* type = FindLiteType(number);
  return type == nullptr ? fmt::format("type {}", number) : std::string(type->name);
}

}  // namespace opcompat
