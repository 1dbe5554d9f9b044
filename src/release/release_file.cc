#include "release/release_file.h"

#include <boost/crc.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "pbtxt/text_writer.h"
#include "proto/release.pb.h"
#include "release/version.h"

namespace opcompat {
namespace {

constexpr std::string_view kReleaseFileMark = "opcompat-release ";
// A new field that an older opcompat can safely ignore does not need a new format.
constexpr int kReleaseFormat = 1;
// That of a whole TensorFlow has about 1 MiB.
constexpr std::size_t kMaxReleaseFileBytes = 32 * kMebibyte;

std::uint32_t ChecksumOf(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

// Checks the first line against what follows it, and returns the latter.
std::string_view CheckedBody(std::string_view bytes, const std::string& path) {
  RefuseLfsPointer(bytes, path);
  if (bytes.size() > kMaxReleaseFileBytes)
    throw Error("{}: larger than the limit of {} MiB", path, kMaxReleaseFileBytes / kMebibyte);
  if (bytes.empty()) throw Error("{}: empty; capture it again", path);
  if (!bytes.starts_with(kReleaseFileMark) && !kReleaseFileMark.starts_with(bytes))
    throw Error("{}: not a release file; `opcompat capture` writes those", path);
  const std::size_t line_end = bytes.find('\n');
  if (line_end == std::string_view::npos)
    throw Error("{}: cut off in its first line; capture it again", path);
  std::vector<std::string_view> words = Split(Trim(bytes.substr(0, line_end)), ' ');
  words.resize(4);
  const std::optional<int> format = ParseInteger<int>(words[1]);
  if (format > kReleaseFormat) {
    throw Error(
        "{}: a newer opcompat wrote it, in format {}, and this one reads format {}; upgrade "
        "opcompat, or capture it again",
        path, *format, kReleaseFormat);
  }
  const std::string_view body = bytes.substr(line_end + 1);
  const std::optional<std::size_t> size = ParseInteger<std::size_t>(words[2]);
  if (size > body.size())
    throw Error("{}: cut off after {} of {} bytes; capture it again", path, body.size(), *size);
  if (format != kReleaseFormat || size != body.size() ||
      ParseInteger<std::uint32_t>(words[3]) != ChecksumOf(body)) {
    throw Error("{}: damaged, perhaps by a tool that took it for text; capture it again", path);
  }
  return body;
}

}  // namespace

bool IsReleasePath(std::string_view path) { return Lowercase(path).ends_with(".release"); }

std::string ReleaseFileBytes(const pb::ReleaseRecord& record) {
  const std::string body = ToBinary(record);
  return fmt::format("{}{} {} {}\n{}", kReleaseFileMark, kReleaseFormat, body.size(),
                     ChecksumOf(body), body);
}

pb::ReleaseRecord ParseReleaseFile(std::string_view bytes, const std::string& path) {
  const std::string_view body = CheckedBody(bytes, path);
  pb::ReleaseRecord record;
  if (!record.ParseFromArray(body.data(), static_cast<int>(body.size())) || record.op().empty() ||
      !ParseVersion(record.facts().version()) ||
      !pb::ReleaseFacts::Origin_IsValid(record.facts().origin())) {
    throw Error("{}: does not hold the record of a release; capture it again", path);
  }
  return record;
}

}  // namespace opcompat
