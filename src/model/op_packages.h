#pragma once

#include <string>
#include <string_view>

#include "model/target.h"

// Where ops come from that TensorFlow itself does not register, from data/op-packages.tsv.
namespace opcompat {

struct OpPackage {
  // As pip names it: "tensorflow-text".
  std::string name{};
  // The Python module whose import registers the ops: "tensorflow_text".
  std::string module{};
};

// Returns null if no known package registers the op.
const OpPackage* FindPackageOf(const std::string& op);

// Many ops moved from tf.contrib to Addons, which put "Addons>" before their names, and some moved
// on into TensorFlow. Returns the op's other name if the target or Addons has it, or else "".
std::string FindAddonsTwin(const std::string& op, const Target& target);

}  // namespace opcompat
