#pragma once

#include <string>
#include <vector>

#include "registry/finding.h"
#include "report/ci/places.h"

namespace opcompat {

// A finding as CI platforms take it. Its texts are one printable line each, and of bounded length.
struct Annotation {
  const Finding* finding = nullptr;
  // In the repository.
  Location place{};
  // "Op: message".
  std::string headline{};
  // Whom it breaks, the fix, and why it does not count if it does not.
  std::vector<std::string> details{};
  // Unique in its report. It depends on no path, line or wording, so it outlasts changes to them.
  std::string fingerprint{};

  // The headline and the details, a line each.
  std::string Text() const;
};

// Live findings first, the most severe first.
std::vector<Annotation> Annotate(const Findings& findings, Places& places);

}  // namespace opcompat
