#include "pbtxt/block_parser.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <type_traits>
#include <utility>

#include "pbtxt/text_reader.h"

namespace opcompat {
namespace {

constexpr std::size_t kUsualHeadSize = 128;
constexpr std::string_view kAnyName = "X";

bool IsArgOrAttr(const Block& part) {
  return part.field == "attr" || part.field == "input_arg" || part.field == "output_arg";
}

// Returns the op's "head": its body with each run of args and attrs replaced by one empty block.
// That block separates the tokens on either side of the run, so the head parses exactly when the
// rest of the op is valid.
std::string HeadOf(const OpBlock& op) {
  const std::size_t body_begin = op.end - 1 - op.body.size();
  std::string head;
  head.reserve(kUsualHeadSize);
  std::size_t copied = 0;
  bool is_in_run = false;
  for (const Block& part : op.parts) {
    if (IsArgOrAttr(part)) {
      if (!is_in_run || !part.follows_directly) {
        head.append(op.body.substr(copied, part.begin - body_begin - copied)).append("attr{}");
      }
      copied = part.end - body_begin;
    }
    is_in_run = IsArgOrAttr(part);
  }
  return head.append(op.body.substr(copied));
}

// If the text starts with a plain name, replaces that with kAnyName and returns it.
std::string TakeName(std::string& text) {
  constexpr std::string_view kStart = "name: \"";
  const std::size_t field = text.find_first_not_of(" \t\r\n");
  if (field == std::string::npos || text.compare(field, kStart.size(), kStart) != 0) return "";
  const std::size_t begin = field + kStart.size();
  std::size_t end = begin;
  while (std::isalnum(static_cast<unsigned char>(text[end])) != 0 || text[end] == '_') ++end;
  if (end == begin || text[end] != '"') return "";
  std::string name = text.substr(begin, end - begin);
  text.replace(begin, name.size(), kAnyName);
  return name;
}

}  // namespace

template <typename Message>
auto BlockParser::Memo<Message>::Shard::SlotOf(std::size_t hash, std::string_view text) -> Slot& {
  for (std::size_t at = hash;; ++at) {
    Slot& slot = slots[at & (slots.size() - 1)];
    if (slot.message == nullptr || (slot.hash == hash && slot.text == text)) return slot;
  }
}

template <typename Message>
Message* BlockParser::Memo<Message>::Shard::Add(const Slot& added) {
  if (2 * ++used > slots.size()) {
    for (const Slot& old : std::exchange(slots, std::vector<Slot>(2 * slots.size()))) {
      if (old.message != nullptr) SlotOf(old.hash, old.text) = old;
    }
  }
  // Another thread may have parsed the same text in the meantime.
  Slot& slot = SlotOf(added.hash, added.text);
  if (slot.message == nullptr) slot = added;
  return slot.message;
}

template <typename Message>
template <typename Fill>
Message* BlockParser::Memo<Message>::Get(std::string_view text, google::protobuf::Arena& arena,
                                         const Fill& fill) {
  const std::size_t hash = std::hash<std::string_view>()(text);
  // The low bits choose the slot.
  Shard& shard = shards_[(hash >> 24) % shards_.size()];
  {
    const std::lock_guard lock(shard.mutex);
    if (Message* known = shard.SlotOf(hash, text).message) return known;
  }
  Message* message = Message::default_instance().New(&arena);
  if (!fill(*message)) return nullptr;
  char* key = google::protobuf::Arena::CreateArray<char>(&arena, text.size() + 1);
  std::ranges::copy(text, key);
  const std::lock_guard lock(shard.mutex);
  return shard.Add({hash, {key, text.size()}, message});
}

template <typename Message>
bool BlockParser::ParseApartFromName(std::string text, Memo<Message>& memo, int max_nesting,
                                     Message& message) {
  const std::string name = TakeName(text);
  const Message* nameless = memo.Get(text, arena_, [&](Message& fresh) {
    const bool is_valid = TryParseText(text, fresh, max_nesting);
    // A head has only the empty blocks of HeadOf there.
    if constexpr (std::is_same_v<Message, pb::OpDef>) fresh.clear_attr();
    return is_valid;
  });
  if (nameless == nullptr) return false;
  message.MergeFrom(*nameless);
  // Further strings may follow the name, and continue it.
  if (!name.empty()) message.mutable_name()->replace(0, kAnyName.size(), name);
  return true;
}

template <typename Part>
bool BlockParser::AddPart(const Block& block, PartMemo<Part>& memo,
                          google::protobuf::RepeatedPtrField<Part>& parts) {
  if (!block.is_standalone) return false;
  Part* part = memo.whole.Get(block.body, arena_, [&](Part& fresh) {
    return ParseApartFromName(std::string(block.body), memo.nameless, kMaxNesting - 2, fresh);
  });
  // The arena owns the part, so any number of ops may point to it.
  if (part != nullptr) parts.UnsafeArenaAddAllocated(part);
  return part != nullptr;
}

bool BlockParser::Assemble(const OpBlock& block, pb::OpDef& op) {
  if (!ParseApartFromName(HeadOf(block), heads_, kMaxNesting - 1, op)) return false;
  return std::ranges::all_of(block.parts, [&](const Block& part) {
    if (part.field == "attr") return AddPart(part, attrs_, *op.mutable_attr());
    if (part.field == "input_arg") return AddPart(part, args_, *op.mutable_input_arg());
    if (part.field == "output_arg") return AddPart(part, args_, *op.mutable_output_arg());
    return part.field == "deprecation";
  });
}

const pb::OpDef* BlockParser::Parse(const OpBlock& block) {
  return ops_.Get(block.body, arena_, [&](pb::OpDef& op) { return Assemble(block, op); });
}

}  // namespace opcompat
