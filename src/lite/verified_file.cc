#include "lite/verified_file.h"

#include <algorithm>
#include <utility>

#include "base/file.h"
#include "pbtxt/archives.h"

namespace opcompat {
namespace {

constexpr std::size_t kMaxLiteItems = std::size_t{1} << 24;

}  // namespace

VerifiedLiteFile::VerifiedLiteFile(std::string_view bytes, std::string label)
    : bytes_(bytes), label_(std::move(label)) {
  if (bytes.empty()) throw Error("{}: the file is empty", label_);
  if (bytes.size() < 8 || !fb::FileBufferHasIdentifier(bytes.data())) {
    RefuseLfsPointer(bytes, label_);
    RefuseArchive(bytes, label_);
    throw Error("{}: not a TFLite file, since it lacks the identifier {}", label_,
                fb::FileIdentifier());
  }
  flatbuffers::Verifier verifier = MakeVerifier();
  if (!fb::VerifyFileBuffer(verifier)) {
    throw Damage("it is cut off or changed, or has more than {} tables", kMaxLiteItems);
  }
}

// A FlatBuffer is smaller than 2 GiB. The rest of a larger file is data that comes after it.
flatbuffers::Verifier VerifiedLiteFile::MakeVerifier() const {
  const std::size_t size = std::min<std::size_t>(bytes_.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1);
  return flatbuffers::Verifier(reinterpret_cast<const std::uint8_t*>(bytes_.data()), size,
                               kMaxNesting, std::min(size, kMaxLiteItems));
}

VerifiedLiteFile::Data VerifiedLiteFile::DataAt(const flatbuffers::Vector<std::uint8_t>* inside,
                                                std::uint64_t offset, std::uint64_t size) const {
  if (inside != nullptr) return {{reinterpret_cast<const char*>(inside->data()), inside->size()}};
  // A converter writes the offset 1 for data that is empty.
  if (offset <= 1) return {};
  if (offset > bytes_.size() || size > bytes_.size() - offset) {
    throw Damage("it is cut off, since it has {} bytes of data at byte {} of {}", size, offset,
                 bytes_.size());
  }
  return {bytes_.substr(offset, size), true};
}

VerifiedLiteFile::Data VerifiedLiteFile::BufferData(std::uint32_t buffer) const {
  const std::size_t count = SizeOf(root().buffers());
  if (buffer >= count) throw Damage("it refers to buffer {}, and has {}", buffer, count);
  const fb::Buffer& own = *root().buffers()->Get(buffer);
  return DataAt(own.data(), own.outside_offset(), own.outside_size());
}

VerifiedLiteFile::Data VerifiedLiteFile::CustomOptionsOf(const fb::Node& node) const {
  return DataAt(node.custom_options(), node.outside_offset(), node.outside_size());
}

const fb::Callees& VerifiedLiteFile::CalleesOf(const fb::Node& node) const {
  const auto* callees = reinterpret_cast<const fb::Callees*>(node.options());
  flatbuffers::Verifier verifier = MakeVerifier();
  if (callees == nullptr || !callees->Verify(verifier)) {
    throw Damage("a node that runs subgraphs does not name them");
  }
  return *callees;
}

void VerifiedLiteFile::Spend(std::size_t items) {
  spent_ += items;
  if (spent_ > kMaxLiteItems) {
    throw Error("{}: more than the limit of {} nodes, edges, tensors and dimensions", label_,
                kMaxLiteItems);
  }
  if (spent_ > bytes_.size()) throw Damage("it refers to more parts than it has bytes");
}

}  // namespace opcompat
