#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "extract/tensorflow/header_classes.h"
#include "extract/text/source_texts.h"
#include "extract/unit_ops.h"

namespace opcompat {

// Remembers what was read from one revision of a tree, for the next. A unit is preprocessed again
// only if it, or a file that it used, has changed. Safe to call from many threads.
class ReadingCache {
 public:
  SourceTexts& texts() { return texts_; }

  // These return the stored result with the labels of the current revision, or else call `read`.
  UnitOps OpsOf(const UnitScan& scan, const SourceFile& unit, const BuildDtypes& dtypes,
                const std::function<UnitOps()>& read);
  HeaderClasses ClassesOf(const SourceSet& sources, const SourceFile& header,
                          const std::function<HeaderClasses()>& read);

 private:
  template <typename Result>
  struct Stored {
    // Says which files the unit had, with which contents, and how it was read.
    std::string key{};
    // The positions in FilesIncludedBy of the headers whose .cc file was looked for, and the
    // content id of that file.
    std::map<std::size_t, std::string> implementations{};
    std::vector<std::string> labels{};
    Result result{};
  };

  template <typename Result>
  Result Reuse(std::map<std::string, Stored<Result>>& store, const SourceSet& sources,
               const SourceFile& unit, const std::string& settings,
               const std::function<Result()>& read);

  SourceTexts texts_;
  std::mutex mutex_;
  // By the unit's path.
  std::map<std::string, Stored<UnitOps>> ops_;
  std::map<std::string, Stored<HeaderClasses>> classes_;
};

// Returns null if the sources have no cache.
inline SourceTexts* TextsOf(const CppSources& sources) {
  return sources.cache == nullptr ? nullptr : &sources.cache->texts();
}

}  // namespace opcompat
