#include "convert/rewrites/idioms.h"
#include "graph/node_def.h"

namespace opcompat {
namespace {

using namespace idioms;

constexpr std::int64_t kLineNumber = -1, kWholeLine = -2;

pb::DataType DtypeOfTable(const NodeBuilder& b, std::string_view attr) {
  const pb::NodeDef* table = b.around().origin_of(0);
  const pb::AttrValue* dtype = table == nullptr ? nullptr : FindNodeAttr(*table, attr);
  DeclineUnless(dtype != nullptr && table->op() == "HashTableV2",
                "the node that makes its table was not found");
  return dtype->type();
}

// Old kernels cannot add an offset to the numbers of the lines, which Keras's lookup layers need.
// The op skips carriage returns, and refuses an empty line.
Values ReadVocabularyInGraph(const OldNode& n, NodeBuilder& b) {
  DeclineUnless(b.misfit().attr == "offset");
  const Value text = b.Add("StaticRegexReplace", {b.Add("ReadFile", {n.in(1)})},
                           {{"pattern", StringAttr("\\r")}, {"rewrite", StringAttr("")}});
  Value lines = b.AddAll("StringSplit", {Flattened(b, text), b.Text("\n")}).at(1);
  if (n.Int("vocab_size") >= 0) lines = FirstOf(b, lines, b.Int(n.Int("vocab_size")));
  n.Ignore("delimiter");
  const auto column = [&](const char* index, const char* dtype_attr) {
    const pb::DataType dtype = DtypeOfTable(b, dtype_attr);
    if (n.Int(index) == kLineNumber) {
      const Value numbers = CastTo(b, RangeTo(b, b.Add("Size", {lines})), dtype);
      return b.Add("Add", {numbers, b.Scalar(dtype, static_cast<long double>(n.Int("offset")))});
    }
    DeclineUnless(n.Int(index) == kWholeLine, "it splits the lines into columns");
    return dtype == pb::DT_STRING
               ? lines
               : b.Add("StringToNumber", {lines}, {{"out_type", TypeAttr(dtype)}});
  };
  const Value keys = column("key_index", "key_dtype"),
              values = column("value_index", "value_dtype");
  return b.AddAll("LookupTableImportV2", {n.in(0), keys, values});
}

Values TextAsItIs(const OldNode& n, NodeBuilder& /*b*/) {
  DeclineUnless(n.in(0).dtype == pb::DT_STRING);
  return n.inputs();
}

}  // namespace

Rewrites TextRewrites() {
  return {
      {"InitializeTableFromTextFileV2", "expressed with ReadFile", Exactness::kExact,
       ReadVocabularyInGraph},
      {"AsString", "dropped, since its input is text", Exactness::kExact, TextAsItIs},
  };
}

}  // namespace opcompat
