#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/tensor.h"

namespace opcompat {

inline constexpr std::int64_t kUnknownSize = -1;

// A shape of which some sizes, or even the rank, may be unknown.
struct PartialShape {
  // Absent if the rank is unknown. A size is kUnknownSize or at least 0.
  std::optional<Shape> dims{};

  bool operator==(const PartialShape&) const = default;
};

// "[?,3]"; "[]" is a scalar, and "?" a shape of unknown rank.
std::string DescribePartialShape(const PartialShape& shape);

// The reverse. Blanks are allowed, and "-1" or "None" for "?". Throws Error.
PartialShape ParsePartialShape(std::string_view text);

// What is known about an input before the op runs.
struct PartialInput {
  PartialShape shape{};
  // Its value if it is a constant, as axes and sizes mostly are. It must outlive this.
  const Tensor* value = nullptr;
};

}  // namespace opcompat
