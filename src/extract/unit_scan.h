#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "extract/evaluate/constants.h"
#include "extract/extract.h"
#include "extract/preprocess/preprocessor.h"
#include "extract/preprocess/registering_names.h"
#include "extract/unreadable.h"

namespace opcompat {

// What was found in one file and its headers, besides the registrations that could be read.
struct UnitNotes {
  std::vector<Unreadable> unreadable{};
  Findings findings{};
  std::vector<DirectRegistration> direct{};
  // Each #if on an undefined macro that affects a registration.
  std::vector<OpenCondition> undecided{};
  FilesConsulted consulted{};
};

// Finds the registrations of one kind in some sources.
class UnitScan {
 public:
  // Reads one registration, which is to be reported at `place`. The tokens start at its macro, or
  // suit FollowBuilder.
  using Visitor =
      std::function<std::optional<Unreadable>(Tokens tokens, const Token& place, Constants&)>;

  UnitScan(const CppSources& sources, Registration kind);

  const SourceSet& sources() const { return sources_; }
  // See ChooseUnits.
  const SourceFiles& units() const { return units_; }
  // The registration macros defined in any header, including headers that a unit does not include.
  const RegisteringNames& header_names() const { return header_names_; }

  // Preprocesses one unit, with the conditions of `inverted` going the other way, and visits its
  // registrations. Safe to call from many threads.
  UnitNotes Scan(const SourceFile& unit, const Visitor& visit,
                 const std::vector<OpenCondition>& inverted = {}) const;

 private:
  class Pass;

  Registration kind_;
  SourceSet sources_;
  RegisteringNames header_names_;
  SourceFiles units_;
  Preprocessor preprocessor_;
};

}  // namespace opcompat
