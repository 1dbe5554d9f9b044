#pragma once

#include <memory>
#include <string>

#include "convert/log.h"
#include "convert/strip.h"
#include "report/report.h"

namespace opcompat {

struct ConversionOutcome {
  ConversionLog log{};
  bool has_succeeded = false;
  // The path of the file that was written, or "".
  std::string written{};
  // After a failure, the label of the oldest release that can be reached, or "".
  std::string oldest_reachable{};
};

// What `convert` changed, and what it wrote.
std::shared_ptr<const Section> MakeConversionSection(const ConversionOutcome& outcome);

// What --strip-defaults removed.
std::shared_ptr<const Section> MakeStripSection(const StrippedAttrs& stripped,
                                                const std::string& path);

// The line with which `model` recommends a command.
std::shared_ptr<const Section> MakeConvertAdviceSection(const std::string& advice);

}  // namespace opcompat
