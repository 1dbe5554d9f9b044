#pragma once

#include "compat/arg_slots.h"
#include "compat/op_change.h"

// Each family of rules has a file, which defines its rules and one function that applies them.
namespace opcompat {

// What a changelog says about any breaking change to the inputs or outputs.
inline constexpr ChangelogText kChangedSignature{
    .heading = "Changed signatures",
    .advice = "Rebuild the nodes to fit the new inputs and outputs, and export the graph again.",
};

// Call this first, because the other families read the `change.moved` set that it fills.
void FindMoves(OpChange& change);
void FindAttrChanges(OpChange& change);
void FindDefaultChanges(OpChange& change, const AttrPair& attr);
void FindDtypeChanges(OpChange& change, const AttrPair& attr);
void FindConstraintChanges(OpChange& change, const AttrPair& attr);
void FindArgListChanges(OpChange& change, Side side);
void FindMatchedArgChanges(OpChange& change, const ArgMatch& match, Side side);
void FindRefChange(OpChange& change, const ArgMatch& match, Side side);
void FindDeprecationChanges(OpChange& change);
void FindFlagChanges(OpChange& change);
void FindUnknownFieldChanges(OpChange& change, const OpEntry& before);

RuleList MoveRules();
RuleList AttrRules();
RuleList DefaultRules();
RuleList DtypeRules();
RuleList ConstraintRules();
RuleList ArgListRules();
RuleList MatchedArgRules();
RuleList DeprecationRules();
RuleList FlagRules();
RuleList UnknownFieldRules();
RuleList OpRules();
RuleList HistoryRules();

// SideName returns "input" or "output". ArgLocation returns the arg's location in the new op.
std::string_view SideName(Side side);
Location ArgLocation(const OpChange& change, const PlacedArg& arg, Side side);

}  // namespace opcompat
