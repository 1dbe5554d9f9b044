#include "pbtxt/block_parser.h"

#include <algorithm>
#include <string>

#include "pbtxt/text_reader.h"

namespace opcompat {
namespace {

bool IsArgOrAttr(const Block& part) {
  return part.field == "attr" || part.field == "input_arg" || part.field == "output_arg";
}

// Returns the op's "head": its body with each run of args and attrs replaced by one empty block.
// That block separates the tokens on either side of the run, so the head parses exactly when the
// rest of the op is valid.
std::string HeadOf(const OpBlock& op) {
  const std::size_t body_begin = op.end - 1 - op.body.size();
  std::string head;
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

}  // namespace

template <typename Message>
template <typename Fill>
Message* BlockParser::Memo<Message>::Get(std::string_view text, google::protobuf::Arena& arena,
                                         const Fill& fill) {
  // Sharding by length is even enough, and avoids hashing the text twice.
  Shard& shard = shards_[text.size() % shards_.size()];
  {
    const std::lock_guard lock(shard.mutex);
    const auto found = shard.messages.find(text);
    if (found != shard.messages.end()) return found->second;
  }
  Message* message = Message::default_instance().New(&arena);
  if (!fill(*message)) return nullptr;
  char* key = google::protobuf::Arena::CreateArray<char>(&arena, text.size() + 1);
  std::ranges::copy(text, key);
  const std::lock_guard lock(shard.mutex);
  return shard.messages.try_emplace({key, text.size()}, message).first->second;
}

template <typename Part>
bool BlockParser::AddPart(const Block& block, Memo<Part>& memo,
                          google::protobuf::RepeatedPtrField<Part>& parts) {
  if (!block.is_standalone) return false;
  Part* part = memo.Get(block.body, arena_, [&](Part& fresh) {
    return TryParseText(block.body, fresh, kMaxNesting - 2);
  });
  // The arena owns the part, so any number of ops may point to it.
  if (part != nullptr) parts.UnsafeArenaAddAllocated(part);
  return part != nullptr;
}

bool BlockParser::Assemble(const OpBlock& block, pb::OpDef& op) {
  const std::string head_text = HeadOf(block);
  const pb::OpDef* head = heads_.Get(head_text, arena_, [&](pb::OpDef& fresh) {
    const bool is_valid = TryParseText(head_text, fresh, kMaxNesting - 1);
    fresh.clear_attr();
    return is_valid;
  });
  if (head == nullptr) return false;
  op.MergeFrom(*head);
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
