#pragma once

#include <utility>

#include "registry/finding.h"

namespace opcompat {

// Gathers the findings about how C++ sources were read, for a report.
class ReadingFindings {
 public:
  void Add(Finding finding) { findings_.push_back(std::move(finding)); }
  // For the old side of a comparison. Its errors are left out, since nobody can fix them any more,
  // and so is whatever the new side also has.
  void AddOld(Findings findings) { Append(old_, std::move(findings)); }
  // Takes all that was added so far to be about the old side.
  void MarkAsOld() { AddOld(std::exchange(findings_, {})); }

  Findings all() const;

 private:
  Findings findings_, old_;
};

}  // namespace opcompat
