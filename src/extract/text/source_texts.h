#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "extract/source_tree.h"
#include "extract/text/source_file.h"

namespace opcompat {

// Keeps the last version of each file that was read, so that a later revision of a tree reads and
// splits only the files that have changed. Safe to call from many threads.
class SourceTexts {
 public:
  // Returns null unless the file was last stored with this content id.
  std::shared_ptr<const SourceText> Find(const SourceTree::Path& path, const std::string& id) {
    const std::scoped_lock lock(mutex_);
    const auto found = texts_.find(path);
    const bool is_current = found != texts_.end() && found->second.first == id;
    return is_current ? found->second.second : nullptr;
  }

  void Store(const SourceTree::Path& path, const std::string& id,
             std::shared_ptr<const SourceText> text) {
    const std::scoped_lock lock(mutex_);
    texts_[path] = {id, std::move(text)};
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::pair<std::string, std::shared_ptr<const SourceText>>> texts_;
};

}  // namespace opcompat
