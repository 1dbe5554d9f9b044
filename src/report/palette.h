#pragma once

#include <string>
#include <string_view>

#include "registry/finding.h"

namespace opcompat {

// Terminal colours, or none.
class Palette {
 public:
  explicit Palette(bool has_colour = false) : has_colour_(has_colour) {}

  std::string Bold(std::string_view text) const { return Paint("1", text); }
  std::string Faint(std::string_view text) const { return Paint("2", text); }
  std::string Good(std::string_view text) const { return Paint("32", text); }
  std::string OfSeverity(Severity severity, std::string_view text) const {
    if (severity == Severity::kError) return Paint("1;31", text);
    return Paint(severity == Severity::kWarning ? "1;33" : "36", text);
  }

 private:
  std::string Paint(std::string_view code, std::string_view text) const {
    if (!has_colour_) return std::string(text);
    return "\x1b[" + std::string(code) + "m" + std::string(text) + "\x1b[0m";
  }

  bool has_colour_;
};

}  // namespace opcompat
