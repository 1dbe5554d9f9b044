#include "commands/guessed_release.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

// The dtypes, by their DT_ names, that only one of two releases has in the named classes.
std::set<std::string> DifferingDtypes(const std::set<std::string>& names, const TypeClasses& one,
                                      const TypeClasses& other) {
  const auto members = [&](const TypeClasses& classes) {
    std::set<std::string> all;
    for (const std::string& name : names) {
      for (const pb::DataType dtype : classes.at(name)) all.insert(DtypeName(dtype));
    }
    return all;
  };
  std::set<std::string> differing;
  std::ranges::set_symmetric_difference(members(one), members(other),
                                        std::inserter(differing, differing.end()));
  return differing;
}

class ReleaseGuess {
 public:
  ReleaseGuess() : guessed_(TypeClassesOf(releases_.NewestMeasured())) {
    for (const Release& release : releases_.all()) classes_.push_back(TypeClassesOf(release));
  }

  std::string version() const { return MinorVersionText(releases_.NewestMeasured().number); }

  // Returns what to tell the user, or "" if the finding does not depend on the release.
  std::string Doubt(const Finding& finding, const std::set<std::string>& class_names) const {
    // A fork may have put a dtype of its own into a class.
    bool depends = std::ranges::any_of(finding.values, [](const std::string& value) {
      return value.starts_with("DT_") && !DtypeFromName(value);
    });
    std::string newest_match;
    for (std::size_t index = 0; index < classes_.size(); ++index) {
      const std::set<std::string> differing =
          DifferingDtypes(class_names, guessed_, classes_[index]);
      const auto count = std::ranges::count_if(
          finding.values, [&](const std::string& value) { return differing.contains(value); });
      depends |= count > 0;
      if (count == std::ssize(finding.values) && count == std::ssize(differing))
        newest_match = MinorVersionText(releases_.all()[index].number);
    }
    if (!depends) return "";
    std::vector<std::string> names;
    for (const TypeClass& type_class : kTypeClasses) {
      if (class_names.contains(std::string(type_class.function)))
        names.emplace_back(type_class.spec_name);
    }
    return fmt::format("{} was read as in TensorFlow {}; {}", JoinWithAnd(names), version(),
                       newest_match.empty()
                           ? "name your release with --tf"
                           : fmt::format("--tf {} differs in just these dtypes", newest_match));
  }

 private:
  Catalog releases_;
  TypeClasses guessed_;
  std::vector<TypeClasses> classes_;
};

}  // namespace

void NoteGuessedRelease(const Sources& sources, Report& report) {
  const DtypeChooser::Guesses& guesses = sources.cpp_reader().dtypes().guesses();
  std::optional<ReleaseGuess> guess;
  std::size_t count = 0;
  for (Finding& finding : report.findings) {
    const auto found = guesses.find({finding.op, finding.subject});
    if (found == guesses.end() || finding.values.empty()) continue;
    if (!guess) guess.emplace();
    std::string doubt = guess->Doubt(finding, found->second);
    if (doubt.empty()) continue;
    ++count;
    if (finding.severity != Severity::kInfo) finding.details.push_back({"guess", std::move(doubt)});
  }
  if (!guess || count == 0) return;
  report.notes.push_back(fmt::format(
      "{} may come from a guess: type classes such as numbertype were read as in TensorFlow {}. "
      "Name your release with --tf VERSION, or the folder of its headers with -I.",
      Count(count, "finding"), guess->version()));
}

}  // namespace opcompat
