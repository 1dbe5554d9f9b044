#include "pbtxt/archives.h"

#include <array>
#include <charconv>
#include <string>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

using namespace std::string_view_literals;

struct ArchiveFormat {
  std::string_view magic, name, command;
  // True for a format that compresses one file, which can be a tar archive.
  bool is_compression;
};

constexpr auto kArchiveFormats = std::to_array<ArchiveFormat>({
    {"\x1f\x8b", "gzip", "gzip -dk", true},
    {"\xfd\x37zXZ", "xz", "xz -dk", true},
    {"\x28\xb5\x2f\xfd", "zstd", "zstd -d", true},
    {"BZh", "bzip2", "bzip2 -dk", true},
    {"\x04\x22\x4d\x18", "lz4", "lz4 -d", true},
    {"LZIP\x01", "lzip", "lzip -dk", true},
    {"\x5d\0\0"sv, "lzma", "xz -dk", true},
    {"\x1f\x9d", "LZW", "uncompress", true},
    {"PK\x03\x04", "zip", "unzip", false},
    {"PK\x05\x06", "zip", "unzip", false},
    {"7z\xbc\xaf\x27\x1c", "7z", "7z x", false},
    {"Rar!\x1a\x07", "RAR", "unrar x", false},
});

// Old tar formats have no magic number, and a model can happen to contain the newer one, "ustar".
// The checksum of the first header identifies all of them.
bool IsTarArchive(std::string_view bytes) {
  constexpr std::size_t kHeaderSize = 512, kChecksumOffset = 148, kChecksumSize = 8;
  if (bytes.size() < kHeaderSize) return false;
  std::string header(bytes.substr(0, kHeaderSize));
  if (header.find('\0') == std::string::npos) return false;
  header.replace(kChecksumOffset, kChecksumSize, kChecksumSize, ' ');
  unsigned sum = 0;
  for (const unsigned char byte : header) sum += byte;
  const std::string_view digits = Trim(bytes.substr(kChecksumOffset, kChecksumSize));
  unsigned stored = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), stored, 8);
  return stored == sum;
}

bool IsNamedLikeCompressedTar(std::string_view path) {
  const std::string name = Lowercase(path.substr(path.rfind('/') + 1));
  return GlobMatches("*.tar.*", name) || GlobMatches("*.t[gxb]z", name) ||
         name.ends_with(".tbz2") || name.ends_with(".tzst");
}

Error ArchiveError(std::string_view path, std::string_view what, std::string_view command) {
  return Error("{}: this is {}; unpack it with '{}', and give what is in it", path, what, command);
}

}  // namespace

void RefuseArchive(std::string_view bytes, std::string_view path) {
  if (IsTarArchive(bytes)) throw ArchiveError(path, "a tar archive", "tar -xf");
  for (const ArchiveFormat& format : kArchiveFormats) {
    if (!bytes.starts_with(format.magic)) continue;
    // These three letters can also start a line of text; bzip2 follows them with a block size.
    if (format.name == "bzip2" && !GlobMatches("BZh[1-9]", std::string(bytes.substr(0, 4)))) return;
    if (!format.is_compression) {
      throw ArchiveError(path, fmt::format("a {} archive", format.name), format.command);
    }
    const bool is_tar = IsNamedLikeCompressedTar(path);
    throw ArchiveError(
        path,
        fmt::format("{} compressed with {}", is_tar ? "a tar archive" : "a file", format.name),
        is_tar ? "tar -xf" : format.command);
  }
}

}  // namespace opcompat
