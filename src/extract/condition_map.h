#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "extract/registering_names.h"
#include "extract/source_set.h"

namespace opcompat {

// Which registrations each #if has a say in, whichever way it goes: those that it surrounds or
// cuts through, those in the headers that it includes, and those that use a macro or a string
// that it defines, or that stand under another #if on such a macro.
class ConditionMap {
 public:
  // `files` are one file and all that it can include.
  ConditionMap(const SourceFiles& files, const RegisteringNames& names);

  // The ops that the #if or #elif at that place can change. "" stands for those whose names are
  // not spelt out.
  std::set<std::string> OpsUnder(int file, int line) const;

 private:
  // Conditions are known by their index; -1 is none.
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

  // Gives the innermost condition around each token of the file's code.
  std::vector<int> ScanDirectives(const SourceFile& file);
  void ScanConstants(const SourceFile& file, Tokens code, const std::vector<int>& conditions);
  // Gives the index after it.
  std::size_t ScanRegistration(Tokens code, const std::vector<int>& conditions, std::size_t start);
  void FollowUses();
  void FollowIncludes();
  void Use(std::string_view name, const std::string& op);
  void Mark(int condition, const std::string& op);

  const RegisteringNames& names_;
  std::vector<Condition> conditions_;
  std::map<std::pair<int, int>, int> by_place_;
  // Each definition of a macro or a string constant.
  std::unordered_multimap<std::string_view, Source> sources_;
  // The names that registrations depend on; and those yet to be followed, each with one such op.
  std::set<std::string_view> used_;
  std::vector<std::pair<std::string_view, std::string>> unfollowed_;
  // For each file: who includes it, and under which condition.
  std::multimap<const SourceFile*, std::pair<const SourceFile*, int>> includers_;
  // The files that hold a registration, or a definition that one uses.
  std::set<const SourceFile*> deciding_files_;
};

}  // namespace opcompat
