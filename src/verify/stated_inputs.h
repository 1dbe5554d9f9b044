#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/location.h"
#include "registry/op_node.h"

namespace opcompat {

// What the config says about the inputs of an op that has no reference kernel. Whatever it leaves
// out is guessed. The maps of inputs are keyed by the name of the arg.
struct StatedInputs {
  // A number, or a name such as "b" that stands for the same size wherever it occurs.
  using Size = std::variant<std::int64_t, std::string>;
  // Both ends are included.
  struct Range {
    double low = 0, high = 0;
  };

  std::map<std::string, std::vector<Size>> shapes{};
  std::map<std::string, Range> ranges{};
  // The elements of an input that is the same in every call, such as a size.
  std::map<std::string, std::vector<double>> values{};
  // As in a case file, the OpDef decides whether "half" is a dtype and whether 1 is a float.
  AttrMap attrs{};
  Location location{};
};

}  // namespace opcompat
