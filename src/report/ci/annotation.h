#pragma once

#include <string>
#include <vector>

#include "registry/finding.h"
#include "report/ci/places.h"

namespace opcompat {

// A finding prepared for a CI platform. Each of its texts is one printable line of bounded length.
struct Annotation {
  const Finding* finding = nullptr;
  // The path is from the root of the repository.
  Location place{};
  // "Op: message".
  std::string headline{};
  // Which graphs it breaks, the fix, and whether it is waived or pre-existing.
  std::vector<std::string> details{};
  // Unique in its report. It depends on no path, line or wording, so it outlasts changes to them.
  std::string fingerprint{};

  // The headline and the details, a line each.
  std::string Text() const;
};

// Returns the annotations with the most severe first, and waived or pre-existing findings last.
std::vector<Annotation> Annotate(const Findings& findings, Places& places);

}  // namespace opcompat
