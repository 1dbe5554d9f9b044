#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "extract/preprocess/registering_names.h"
#include "extract/text/source_set.h"

namespace opcompat {

// Maps each #if to the registrations that it can affect, whichever branch is taken. An #if affects
// a registration if it encloses all or part of it, or encloses the #include of its header. It also
// does so if it encloses the definition of a macro, string constant or helper function that the
// registration uses, or of a macro tested by another #if that affects the registration.
class ConditionMap {
 public:
  // `files` are one file and all that it can include.
  ConditionMap(const SourceFiles& files, const RegisteringNames& names);

  // Returns the ops that the #if or #elif at this location can affect. The empty string represents
  // any op whose name is not written as a literal.
  std::set<std::string> OpsUnder(int file, int line) const;

 private:
  // Conditions are identified by their index in `conditions_`, and -1 means no condition.
  struct Condition {
    int parent;
    Tokens test;
    std::set<std::string> ops{};
  };
  struct Source {
    std::vector<std::string_view> uses;
    const SourceFile* file;
    int condition;
  };

  // Records the file's conditions, includes and macros. Returns the innermost condition around each
  // token of the file's code.
  std::vector<int> ScanDirectives(const SourceFile& file);
  void ScanConstants(const SourceFile& file, Tokens code, const std::vector<int>& conditions);
  void ScanHelpers(const SourceFile& file, Tokens code, const std::vector<int>& conditions);
  // Scans the registration that begins at `start`, and returns the index of the token after it.
  std::size_t ScanRegistration(Tokens code, const std::vector<int>& conditions, std::size_t start);
  void FollowUses();
  void FollowIncludes();
  void Use(std::string_view name, const std::string& op);
  void Mark(int condition, const std::string& op);

  const RegisteringNames& names_;
  std::vector<Condition> conditions_;
  std::map<std::pair<int, int>, int> by_place_;
  // Each definition of a macro, a string constant or a helper function.
  std::unordered_multimap<std::string_view, Source> sources_;
  // `used_` holds the names that registrations depend on. `unfollowed_` holds those whose
  // definitions have not been visited yet, each with one op that depends on it.
  std::set<std::string_view> used_;
  std::vector<std::pair<std::string_view, std::string>> unfollowed_;
  // For each file: who includes it, and under which condition.
  std::multimap<const SourceFile*, std::pair<const SourceFile*, int>> includers_;
  // The files that hold a registration, or a definition that one uses.
  std::set<const SourceFile*> deciding_files_;
};

}  // namespace opcompat
