#pragma once

#include <cstddef>
#include <functional>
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
};

// Finds the registrations of one kind in some sources.
class UnitScan {
 public:
  // Receives the preprocessed tokens starting at a registration's macro, and the macro's location.
  using Visitor =
      std::function<void(Tokens tokens, const Location& location, Constants& constants)>;

  UnitScan(const CppSources& sources, Registration kind);

  // Returns the number of translation units that may contain such a registration. A header counts
  // as part of the file that includes it.
  std::size_t unit_count() const { return units_.size(); }

  // Preprocesses one unit and visits its registrations. Safe to call from many threads.
  void Scan(std::size_t unit, const Visitor& visit, UnitNotes& notes) const;

 private:
  SourceFiles ChooseUnits();
  void NoteOpenConditions(const Expansion& expansion, const SourceFiles& reach,
                          const RegisteringNames& names, UnitNotes& notes) const;
  void NoteMissingInclude(const Token& mark, UnitNotes& notes) const;

  Registration kind_;
  SourceSet sources_;
  // The registration macros defined in any header, including headers that a unit does not include.
  RegisteringNames header_names_;
  SourceFiles units_;
  Preprocessor preprocessor_;
};

}  // namespace opcompat
