#pragma once

#include <google/protobuf/arena.h>

#include <array>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "pbtxt/arena_blocks.h"
#include "pbtxt/outline.h"
#include "proto/op_def.pb.h"

namespace opcompat {

// Parses op blocks with a cache, so that TextFormat parses each distinct op, arg and attr only
// once. Nearly all of them recur across ops, between a registry and its history, and across
// revisions. The returned OpDefs share sub-messages and live as long as the parser. Thread-safe.
class BlockParser {
 public:
  // Null if the block has an error or a name that our schema lacks.
  const pb::OpDef* Parse(const OpBlock& block);

 private:
  // A cache of parsed messages, keyed by their source text.
  template <typename Message>
  class Memo {
   public:
    template <typename Fill>
    Message* Get(std::string_view text, google::protobuf::Arena& arena, const Fill& fill);

   private:
    struct Slot {
      std::size_t hash = 0;
      std::string_view text{};
      Message* message = nullptr;
    };
    // A hash table with open addressing, which a look-up gets through with fewer cache misses than
    // std::unordered_map. Each starts a cache line, so that threads do not contend for one.
    struct alignas(64) Shard {
      // Returns the slot of the text, or the empty one where it belongs.
      Slot& SlotOf(std::size_t hash, std::string_view text);
      Message* Add(const Slot& added);

      std::mutex mutex;
      // Their number is a power of two, and at most half are used.
      std::vector<Slot> slots = std::vector<Slot>(8);
      std::size_t used = 0;
    };
    std::array<Shard, 64> shards_;
  };

  template <typename Part>
  struct PartMemo {
    Memo<Part> whole, nameless;
  };

  // Most texts are equal but for the name that they start with, so `memo` is asked without it.
  template <typename Message>
  bool ParseApartFromName(std::string text, Memo<Message>& memo, int max_nesting, Message& message);

  bool Assemble(const OpBlock& block, pb::OpDef& op);

  template <typename Part>
  bool AddPart(const Block& block, PartMemo<Part>& memo,
               google::protobuf::RepeatedPtrField<Part>& parts);

  google::protobuf::Arena arena_{HugePageArenaOptions()};
  Memo<pb::OpDef> ops_, heads_;
  PartMemo<pb::ArgDef> args_;
  PartMemo<pb::AttrDef> attrs_;
};

}  // namespace opcompat
