#pragma once

#include <string>

#include "support/catch.h"
#include "support/program.h"

namespace opcompat {

// The C++ of an op whose T is float or double. `more` is appended to its chain of calls.
inline std::string CppOp(const std::string& name, const std::string& more = "") {
  return "REGISTER_OP(\"" + name + "\").Input(\"x: T\").Attr(\"T: {float, double}\")" + more +
         ";\n";
}

// The shell command that takes double away from the ops of a C++ file.
inline std::string Narrow(const std::string& path) { return "sed -i 's/, double//' " + path; }

}  // namespace opcompat
