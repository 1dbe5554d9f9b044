#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// The protocol between opcompat and its worker. The worker includes this file, so it may use only
// the standard library. Both ends run on one machine, so numbers are 8 bytes in native byte order.
//
//   frame:   kMagic, the size of the body, the body
//   request: a Request, then its fields
//   reply:   a status; then the answer if that is kOk, else a message
//   tensor:  dtype, rank, each size; then its bytes, or each of its strings
//   outputs: a count; then the name of a node and an index, for each
namespace opcompat::wire {

// Its last digits are the version of the protocol.
inline constexpr std::int64_t kMagic = 0x6f70636f6d700003;
inline constexpr std::size_t kHeaderBytes = 2 * sizeof(std::int64_t);
inline constexpr std::size_t kMaxBodyBytes = std::size_t{256} << 20;

enum Request : std::int64_t {
  kOpen,         // path -> TensorFlow's version
  kLoad,         // path -> kIsPlugin if the library has a device, which stays unused; else nothing
  kLoadPlugin,   // path -> nothing; it comes before kPrepare
  kListOps,      // -> a binary OpList
  kListKernels,  // -> a binary KernelList
  kGraphVersions,  // -> a binary VersionDef
  kPrepare,        // -> the devices, one to a line; it comes before the first kExecute
  kExecute,        // device, op, the binary FunctionDef if the op is a function, counted attrs
                   // (name, binary AttrValue), the counted positions of the inputs that are
                   // variables, counted inputs, the number of the op's own outputs
                   // -> counted tensors: those outputs, then the new value of each variable
  kInferShapes,    // a binary GraphDef, outputs -> counted tensors: an int64 vector for each shape,
                   // with -1 for an unknown size, or the scalar -1 for an unknown rank
  kRunGraph,       // a binary GraphDef, outputs to fetch, outputs to feed, a tensor for each feed,
                   // whether the optimizer is on -> counted tensors
};

inline constexpr std::string_view kIsPlugin = "plug-in";
inline constexpr std::string_view kCpu = "/job:localhost/replica:0/task:0/device:CPU:0";

// A positive status is one of TensorFlow's codes.
inline constexpr std::int64_t kOk = 0;
// The worker itself cannot do what was asked.
inline constexpr std::int64_t kDeclined = -1;

class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Builds one frame.
class Writer {
 public:
  // `kind` is the request, or the status of a reply.
  explicit Writer(std::int64_t kind) { Number(kMagic).Number(0).Number(kind); }

  Writer& Number(std::int64_t value) {
    frame_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }
  Writer& Count(std::size_t count) { return Number(static_cast<std::int64_t>(count)); }
  Writer& Bytes(std::string_view bytes) {
    Count(bytes.size()).frame_ += bytes;
    return *this;
  }
  Writer& Numbers(const std::vector<std::int64_t>& values) {
    Count(values.size());
    for (const std::int64_t value : values) Number(value);
    return *this;
  }

  std::size_t body_size() const { return frame_.size() - kHeaderBytes; }
  std::string_view Frame() {
    const std::uint64_t size = body_size();
    std::memcpy(&frame_[sizeof kMagic], &size, sizeof size);
    return frame_;
  }

 private:
  std::string frame_;
};

// Parses the body of a frame. Throws Malformed instead of reading past the end.
class Reader {
 public:
  explicit Reader(std::string_view body) : rest_(body) {}

  std::int64_t Number() {
    std::int64_t value = 0;
    std::memcpy(&value, Take(sizeof value).data(), sizeof value);
    return value;
  }
  // Reads the number of items that follow. Each item takes at least 8 bytes, so a count that cannot
  // fit in the body is rejected before the caller allocates memory for it.
  std::size_t Count() {
    const auto count = static_cast<std::size_t>(Number());
    if (count > rest_.size() / sizeof(std::int64_t)) throw Malformed("a count is too large");
    return count;
  }
  std::string_view Bytes() { return Take(static_cast<std::size_t>(Number())); }
  std::vector<std::int64_t> Numbers() {
    std::vector<std::int64_t> values(Count());
    for (std::int64_t& value : values) value = Number();
    return values;
  }
  void ExpectEnd() const {
    if (!rest_.empty()) throw Malformed("bytes are left over");
  }

 private:
  std::string_view Take(std::size_t size) {
    if (size > rest_.size()) throw Malformed("it is cut off");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

// The size of the body that follows `header`.
inline std::size_t BodySize(std::string_view header) {
  Reader reader(header);
  if (reader.Number() != kMagic) throw Malformed("bad magic number");
  const auto size = static_cast<std::size_t>(reader.Number());
  if (size > kMaxBodyBytes) throw Malformed("it is past the limit on size");
  return size;
}

}  // namespace opcompat::wire
