#include "compat/arg_slots.h"

#include <algorithm>

#include "registry/dtype.h"

namespace opcompat {
namespace {

// Returns the value that an attr has in every old graph, which is its default if the attr is new.
// Returns null if the old op has the attr, or if it has no default.
const pb::AttrValue* ValueInOldGraphs(const OpPair& pair, const std::string& attr_name) {
  if (attr_name.empty() || pair.old_attrs.Find(attr_name) != nullptr) return nullptr;
  const pb::AttrDef* attr = pair.new_attrs.Find(attr_name);
  return attr != nullptr && attr->has_default_value() ? &attr->default_value() : nullptr;
}

std::vector<SlotRun> SlotsOf(const OpPair& pair, const pb::ArgDef& arg) {
  if (!arg.type_list_attr().empty()) {
    const pb::AttrValue* dtypes = ValueInOldGraphs(pair, arg.type_list_attr());
    if (dtypes == nullptr) return {{"$" + arg.type_list_attr()}};
    std::vector<SlotRun> slots;
    for (const pb::DataType dtype : DtypesIn(*dtypes)) slots.push_back({std::to_string(dtype)});
    return slots;
  }
  SlotRun run{std::to_string(arg.type())};
  if (arg.type() == pb::DT_INVALID) {
    const pb::AttrValue* dtype = ValueInOldGraphs(pair, arg.type_attr());
    run.type = dtype == nullptr ? "$" + arg.type_attr() : std::to_string(dtype->type());
  }
  if (const pb::AttrValue* length = ValueInOldGraphs(pair, arg.number_attr())) {
    if (length->i() <= 0) return {};
    run.count = length->i();
  } else if (!arg.number_attr().empty()) {
    run.type += " * " + arg.number_attr();
  }
  return {run};
}

// Walks over the slots of a list of args, many at a time.
class SlotCursor {
 public:
  explicit SlotCursor(const PlacedArgs& args) : args_(args) { Advance(0); }

  bool AtEnd() const { return arg_ == args_.size(); }
  const PlacedArg& arg() const { return args_[arg_]; }
  const std::string& type() const { return arg().slots[run_].type; }
  std::int64_t left_in_run() const { return arg().slots[run_].count - used_; }

  void Advance(std::int64_t count) {
    used_ += count;
    if (count > 0 && left_in_run() == 0) {
      ++run_;
      used_ = 0;
    }
    while (!AtEnd() && run_ == arg().slots.size()) {
      ++arg_;
      run_ = 0;
    }
  }

 private:
  const PlacedArgs& args_;
  std::size_t arg_ = 0, run_ = 0;
  std::int64_t used_ = 0;
};

}  // namespace

PlacedArgs PlaceArgs(const OpPair& pair, const pb::OpDef& op, Side side) {
  const ArgList& args = side == Side::kInput ? op.input_arg() : op.output_arg();
  PlacedArgs placed;
  placed.reserve(args.size());
  for (int i = 0; i < args.size(); ++i) placed.push_back({&args[i], i, SlotsOf(pair, args[i])});
  return placed;
}

std::optional<std::vector<ArgMatch>> MatchBySlots(const PlacedArgs& before, const PlacedArgs& after,
                                                  Side side) {
  std::vector<ArgMatch> matches;
  SlotCursor old_slot(before);
  SlotCursor new_slot(after);
  while (!old_slot.AtEnd() && !new_slot.AtEnd()) {
    const ArgMatch match{&old_slot.arg(), &new_slot.arg()};
    if (old_slot.type() != new_slot.type()) return std::nullopt;
    if (side == Side::kOutput && match.before->name() != match.after->name()) return std::nullopt;
    if (matches.empty() || matches.back() != match) matches.push_back(match);
    const std::int64_t count = std::min(old_slot.left_in_run(), new_slot.left_in_run());
    old_slot.Advance(count);
    new_slot.Advance(count);
  }
  if (!old_slot.AtEnd() || !new_slot.AtEnd()) return std::nullopt;
  return matches;
}

bool BreaksRef(const ArgMatch& match, Side side) {
  const bool is_ref = match.after->def->is_ref();
  return match.before->def->is_ref() != is_ref && is_ref == (side == Side::kInput);
}

}  // namespace opcompat
