#include "extract/text/source_set.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <unordered_set>

#include "base/error.h"
#include "base/file.h"
#include "base/parallel.h"
#include "extract/tensorflow/tensorflow_macros.h"
#include "extract/text/source_texts.h"

namespace opcompat {

SourceSet::SourceSet(const SourceTree& tree, const std::vector<Path>& paths,
                     std::vector<Path> include_folders, const std::string& prelude,
                     SourceTexts* texts)
    : tree_(tree), texts_(texts), include_folders_(std::move(include_folders)), paths_(1) {
  files_.push_back(std::make_unique<SourceFile>(prelude));
  files_[0]->label = "<command line>";
  files_[0]->gives_only_macros = true;
  for (const Path& path : paths) QueueFile(path);
  const std::size_t given_end = paths_.size();

  // Maps the including folder and the header's name to a file number, or to 0 if it was not found.
  std::map<std::pair<std::string, std::string>, int> found;
  std::set<int> tensorflow_headers;
  for (std::size_t next = 1; next < paths_.size(); ++next) {
    if (next == files_.size()) ReadQueued();
    const Path folder = paths_[next].parent_path();
    for (const auto& [name, unused] : files_[next]->headers) {
      const auto [entry, is_new] = found.try_emplace({folder, name});
      const std::optional<Path> path = is_new ? FindHeader(folder, name) : std::nullopt;
      if (path) entry->second = QueueFile(*path);
      if (path && IsTensorFlowHeader(name)) tensorflow_headers.insert(entry->second);
    }
  }

  for (const std::unique_ptr<SourceFile>& file : files_) {
    const std::string folder = file->path.parent_path();
    for (auto& [name, header] : file->headers) {
      if (const int number = found[{folder, name}]) header = files_[number].get();
    }
    all_.push_back(file.get());
  }
  for (const int number : tensorflow_headers) files_[number]->gives_only_macros = true;
  given_.assign(all_.begin() + 1, all_.begin() + static_cast<std::ptrdiff_t>(given_end));
}

int SourceSet::QueueFile(const Path& path) {
  const auto [entry, is_new] = numbers_.try_emplace(path, paths_.size());
  if (is_new) paths_.push_back(path);
  return entry->second;
}

std::optional<SourceSet::Path> SourceSet::FindHeader(const Path& folder,
                                                     const std::string& name) const {
  if (!IsCppFile(name) || IsSupportLibraryHeader(name)) return std::nullopt;
  std::vector<Path> places{folder};
  places.insert(places.end(), include_folders_.begin(), include_folders_.end());
  for (Path above = folder;; above = above.parent_path()) {
    if (above != folder) places.push_back(above);
    if (!IsTensorFlowHeader(name)) places.push_back(above / "include");
    if (!above.has_relative_path() || tree_.IsRoot(above)) break;
  }
  for (const Path& place : places) {
    std::optional<Path> path = tree_.Locate(place / name);
    if (path && IsCppFile(path->native())) return path;
  }
  return std::nullopt;
}

void SourceSet::ReadQueued() {
  const std::size_t first = files_.size();
  files_.resize(paths_.size());
  std::atomic<std::size_t> bytes = bytes_;
  ParallelFor(files_.size() - first, [&](std::size_t index) {
    std::unique_ptr<SourceFile>& file = files_[first + index];
    file = ReadOne(paths_[first + index]);
    file->number = static_cast<int>(first + index);
    if ((bytes += file->lexed.text.size()) > kMaxCppBytes) {
      throw Error(
          "the C++ sources and their headers pass the limit of {} MiB; name a smaller folder",
          kMaxCppBytes / kMebibyte);
    }
  });
  bytes_ = bytes;
}

std::unique_ptr<SourceFile> SourceSet::ReadOne(const Path& path) const {
  const std::string label = tree_.Display(path);
  const std::string id = texts_ == nullptr ? "" : tree_.ContentId(path);
  std::shared_ptr<const SourceText> text = id.empty() ? nullptr : texts_->Find(path, id);
  if (text == nullptr) text = std::make_shared<const SourceText>(AsText(tree_.Read(path), label));
  if (!id.empty()) texts_->Store(path, id, text);
  auto file = std::make_unique<SourceFile>(std::move(text));
  file->content_id = id;
  file->path = path;
  file->label = label;
  return file;
}

SourceFiles SourceSet::FilesIncludedBy(const SourceFile& unit) const {
  SourceFiles reach{all_[0], &unit};
  std::unordered_set<const SourceFile*> seen{&unit, nullptr};
  for (std::size_t next = 1; next < reach.size(); ++next) {
    for (const auto& [name, header] : reach[next]->headers) {
      if (seen.insert(header).second) reach.push_back(header);
    }
  }
  return reach;
}

const SourceFile* SourceSet::ImplementationOf(const SourceFile& header) const {
  if (!IsCppHeader(header.path.native())) return nullptr;
  const std::scoped_lock lock(implementations_mutex_);
  const auto [entry, is_new] = implementations_.try_emplace(header.number);
  for (const char* suffix : {".cc", ".cpp", ".cxx", ".CC", ".CPP", ".CXX"}) {
    if (!is_new || entry->second) break;
    const std::optional<Path> path = tree_.Locate(Path(header.path).replace_extension(suffix));
    if (path && IsCppFile(path->native())) entry->second = ReadOne(*path);
  }
  return entry->second.get();
}

}  // namespace opcompat
