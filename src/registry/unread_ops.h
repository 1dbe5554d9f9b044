#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pbtxt/op_entry.h"

// The registrations that a C++ source has besides those of the ops that were read from it.
namespace opcompat {

// What a registration gives in a build in which an #if on an undefined macro goes the other way.
struct HiddenOp {
  // "" if not even the name could be read.
  std::string name{};
  Location location{};
  // The -D values that should make the #if go that way, each NAME or NAME=VALUE. There are none if
  // it tests for a header.
  std::vector<std::string> defines{};
  // The op that the registration gives without them, or "" if it gives none.
  std::string visible_name{};
  // If the registration cannot be read, a fingerprint of its code lets a change show.
  std::optional<OpEntry> entry{};
  std::string fingerprint{};
  // True if such a build lacks this op, which is visible.
  bool is_absent = false;
};

// Code that makes an op without REGISTER_OP, as OpRegistry::Global()->Register does.
struct DirectRegistration {
  Location location{};
  // Globs for the names that it may register. They are just "*" if nothing is known.
  std::vector<std::string> names{};
  // Changes with its code, and with that of the functions of its file that it uses.
  std::string fingerprint{};
};

struct UnreadOps {
  std::vector<HiddenOp> hidden{};
  std::vector<DirectRegistration> direct{};
};

}  // namespace opcompat
