#pragma once

#include <utility>

#include "registry/finding.h"

namespace opcompat {

// Gathers the findings about how C++ sources were read, for a report.
class ReadingFindings {
 public:
  void Add(Finding finding) { findings_.push_back(std::move(finding)); }
  // Adds findings about the old side of a comparison. all() omits its errors, since nobody can fix
  // them any more, and any finding that the new side also has.
  void AddOld(Findings findings) { Append(old_, std::move(findings)); }
  // Treats all findings added so far as being about the old side.
  void MarkAsOld() { AddOld(std::exchange(findings_, {})); }

  Findings all() const;

 private:
  Findings findings_, old_;
};

}  // namespace opcompat
