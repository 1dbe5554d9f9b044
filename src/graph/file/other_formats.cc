#include "graph/file/other_formats.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "pbtxt/archives.h"

namespace opcompat {
namespace {

constexpr std::string_view kTfLite =
    "a TensorFlow Lite model, which has ops of its own; give its path to `opcompat model`, or here "
    "the SavedModel or the frozen graph that it was converted from";
constexpr std::string_view kHdf5 =
    "a Keras HDF5 file, which holds layers and no graph; export it with model.export(), or in "
    "Keras 2 "
    "with tf.saved_model.save(), and give that SavedModel";
constexpr std::string_view kKerasArchive =
    "a Keras archive, which holds layers and no graph; export it with model.export(), and give "
    "that SavedModel";
constexpr std::string_view kOnnx =
    "an ONNX model, which has ops of its own; give the SavedModel or the frozen graph that it was "
    "converted from";
constexpr std::string_view kCheckpoint =
    "a checkpoint, which holds variables and no graph; give the .meta file beside it, or a "
    "SavedModel";
constexpr std::string_view kSideFile = "a side file of a SavedModel; give the folder that it is in";

struct OtherFormat {
  std::string_view pattern, what;
};

constexpr std::array<OtherFormat, 12> kFormatsByName{{
    {"*.tflite", kTfLite},
    {"*.h5", kHdf5},
    {"*.hdf5", kHdf5},
    {"*.keras", kKerasArchive},
    {"*.onnx", kOnnx},
    {"*.ckpt", kCheckpoint},
    {"*.index", kCheckpoint},
    {"*.data-[0-9]*-of-[0-9]*", kCheckpoint},
    {"checkpoint", kCheckpoint},
    {"keras_metadata.pb", kSideFile},
    {"fingerprint.pb", kSideFile},
    {"saved_model.cpb",
     "a chunked SavedModel, which cannot be read; save it without experimental_image_format"},
}};

constexpr std::array<OtherFormat, 2> kFormatsByStart{{
    {"\x89HDF\r\n", kHdf5},
    {"model_checkpoint_path:", kCheckpoint},
}};

Error ItIs(const std::string& path, std::string_view what) {
  return Error("{}: this is {}", path, what);
}

// The first field of an ONNX file is its IR version, which is at least 3. In a SavedModel that
// field is the schema version, which is 1.
bool StartsLikeOnnx(std::string_view bytes) {
  constexpr char kFirstFieldAsNumber = 0x08;
  return bytes.size() > 2 && bytes[0] == kFirstFieldAsNumber && bytes[1] >= 3 && bytes[1] < ' ';
}

}  // namespace

void RefuseOtherFormatByName(const std::string& path) {
  const std::string name = Lowercase(std::filesystem::path(path).filename().string());
  for (const OtherFormat& format : kFormatsByName) {
    if (GlobMatches(std::string(format.pattern), name)) throw ItIs(path, format.what);
  }
  std::error_code absent;
  if (!std::filesystem::exists(path, absent) && std::filesystem::exists(path + ".index", absent)) {
    throw ItIs(path, kCheckpoint);
  }
}

void RefuseOtherFormatByContent(std::string_view bytes, const std::string& path) {
  constexpr std::string_view kSortedTableEnd = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
  RefuseArchive(bytes, path);
  if (bytes.size() >= 8 && bytes.substr(4, 4) == "TFL3") throw ItIs(path, kTfLite);
  if (bytes.ends_with(kSortedTableEnd)) throw ItIs(path, kCheckpoint);
  if (StartsLikeOnnx(bytes)) throw ItIs(path, kOnnx);
  for (const OtherFormat& format : kFormatsByStart) {
    if (bytes.starts_with(format.pattern)) throw ItIs(path, format.what);
  }
}

void RefuseFolder(const std::string& path) {
  std::set<std::string> models;
  bool has_checkpoint = false;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(path, unreadable)) {
    const std::filesystem::path& inner = entry.path();
    const std::string extension = Lowercase(inner.extension().string());
    if (inner.stem() == "saved_model" && extension == ".cpb") RefuseOtherFormatByName(inner);
    has_checkpoint = has_checkpoint || extension == ".index";
    if (extension == ".meta" || extension == ".pb" ||
        (inner.stem() == "saved_model" && extension == ".pbtxt") ||
        std::filesystem::exists(inner / "saved_model.pb", unreadable)) {
      models.insert(inner);
    }
  }
  if (has_checkpoint && models.empty()) throw ItIs(path, kCheckpoint);
  throw Error("{}: this folder is not a SavedModel, since it has no saved_model.pb{}", path,
              models.empty() ? "" : fmt::format("; did you mean {}?", *models.rbegin()));
}

}  // namespace opcompat
