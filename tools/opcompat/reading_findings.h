#pragma once

#include <cstddef>
#include <utility>

#include "registry/finding.h"

namespace opcompat {

// Gathers, for a report, the findings about how C++ sources were read.
class ReadingFindings {
 public:
  void Add(Finding finding) { findings_.push_back(std::move(finding)); }

  // Says that those so far are about the old side of a comparison. They are then left out where
  // they are errors, which nobody can mend any more, or where the new side has the same.
  void MarkAsOld() { old_count_ = findings_.size(); }

  Findings all() const;

 private:
  Findings findings_;
  std::size_t old_count_ = 0;
};

}  // namespace opcompat
