#pragma once

#include <utility>

#include "registry/finding.h"

namespace opcompat {

// Gathers, for a report, the findings about how C++ sources were read.
class ReadingFindings {
 public:
  void Add(Finding finding) { findings_.push_back(std::move(finding)); }

  // Those about the old side of a comparison are left out where they are errors, which nobody can
  // mend any more, or where the new side has the same.
  void AddOld(Findings findings) { Append(old_, std::move(findings)); }
  void MarkAsOld() { AddOld(std::exchange(findings_, {})); }

  Findings all() const;

 private:
  Findings findings_, old_;
};

}  // namespace opcompat
