#include "graph/file/model_writer.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <filesystem>
#include <memory>
#include <random>

#include "base/error.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "pbtxt/op_list_reader.h"
#include "pbtxt/text_writer.h"
#include "proto/graph.pb.h"

namespace opcompat {
namespace {

namespace fs = std::filesystem;

bool IsInSavedModelFolder(const ModelFile& file) {
  return file.kind == &pb::SavedModel::default_instance() &&
         fs::path(file.path).stem() == "saved_model";
}

fs::path FolderOf(const ModelFile& file) {
  return fs::canonical(fs::absolute(file.path).parent_path());
}

bool NamesFormat(std::string_view path) { return IsBinaryPath(path) || IsTextPath(path); }

void WriteGraphFile(const ModelFile& file, const fs::path& out) {
  const bool as_text = IsWrittenAsText(file, out);
  if (!as_text && !file.is_text) return WriteFileAtomically(out, file.bytes);
  if (as_text && file.is_text && !file.is_edited && fs::is_regular_file(file.path)) {
    const std::string text = ReadFile(file.path);
    return WriteFileAtomically(out, AsText(text, file.path));
  }
  const std::unique_ptr<google::protobuf::Message> message(file.kind->New());
  if (!message->ParseFromString(file.bytes)) throw Error("{}: cut off or damaged", file.path);
  WriteFileAtomically(out, as_text ? ToText(*message) : ToBinary(*message));
}

// Links are followed, since a relative one would dangle in the copy.
void CopyOtherFiles(const fs::path& from, const fs::path& graph_file, const fs::path& to) {
  for (const auto& entry :
       fs::recursive_directory_iterator(from, fs::directory_options::follow_directory_symlink)) {
    const fs::path relative = entry.path().lexically_relative(from);
    if (entry.is_directory()) {
      fs::create_directory(to / relative);
    } else if (relative != graph_file) {
      fs::copy_file(entry.path(), to / relative);
    }
  }
}

bool GoesToFolder(const ModelFile& file, const std::string& out) {
  return IsInSavedModelFolder(file) && !NamesFormat(out);
}

fs::path NewFolderAt(const std::string& out) {
  fs::path folder = fs::weakly_canonical(fs::absolute(out));
  if (!folder.has_filename()) folder = folder.parent_path();
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw Error("{} exists; a SavedModel is written only to a new or empty folder", out);
  }
  if (folder == fs::current_path()) {
    throw Error("{} is the working folder, which the SavedModel would replace; name a new one",
                out);
  }
  return folder;
}

std::string WriteSavedModel(const ModelFile& file, const std::string& out) {
  const fs::path folder = NewFolderAt(out);
  const fs::path name = fs::path(file.path).filename();
  const fs::path temporary =
      folder.parent_path() / fmt::format(".opcompat-{:08x}.tmp", std::random_device()());
  const Cleanup cleanup([&] { fs::create_directories(temporary); },
                        [&] {
                          std::error_code already_renamed;
                          fs::remove_all(temporary, already_renamed);
                        });
  CopyOtherFiles(FolderOf(file), name, temporary);
  // The fingerprint holds hashes of the graph. Loaders do without one.
  if (file.is_edited) fs::remove(temporary / "fingerprint.pb");
  WriteGraphFile(file, temporary / name);
  fs::rename(temporary, folder);
  return fs::path(out) / name;
}

}  // namespace

std::optional<std::string> SavedModelFolderOf(const ModelFile& file) {
  return IsInSavedModelFolder(file) ? std::optional(FolderOf(file).string()) : std::nullopt;
}

bool IsWrittenAsText(const ModelFile& file, const std::string& out) {
  const bool converts =
      NamesFormat(out) &&
      !boost::iequals(fs::path(out).extension().native(), fs::path(file.path).extension().native());
  return converts ? IsTextPath(out) : file.is_text;
}

void CheckModelDestination(const ModelFile& file, const std::string& out) {
  if (GoesToFolder(file, out)) {
    NewFolderAt(out);
  } else if (IsInSavedModelFolder(file)) {
    throw Error("{} names a file, but a SavedModel needs a folder for its variables and assets",
                out);
  }
}

std::string WriteModel(const ModelFile& file, const std::string& out) try {
  if (GoesToFolder(file, out)) return WriteSavedModel(file, out);
  WriteGraphFile(file, out);
  return out;
} catch (const fs::filesystem_error& error) {
  throw Error("cannot write {}: {}: {}", out, error.path1().string(), error.code().message());
}

}  // namespace opcompat
