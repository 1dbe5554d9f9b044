#include "extract/unit_ops.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "extract/registration/op_reader.h"
#include "pbtxt/text_writer.h"

namespace opcompat {
namespace {

// The most times that one unit is read again in search of hidden ops.
constexpr std::size_t kMaxOtherReadings = 64;

using Inverted = std::vector<OpenCondition>;

UnitOps ReadOnce(const UnitScan& scan, const SourceFile& unit, const BuildDtypes& dtypes,
                 const Inverted& inverted) {
  UnitOps read;
  Findings findings;
  const auto visit = [&](Tokens tokens, const Token& place,
                         Constants& constants) -> std::optional<Unreadable> {
    const Location location = scan.sources().LocationOf(place);
    OpReader reader(constants, dtypes, location, place.file);
    try {
      read.ops.push_back(reader.Read(tokens));
    } catch (const Error& error) {
      return Unreadable{{location.path, reader.line()}, reader.name(), error.what()};
    }
    Append(findings, reader.findings());
    std::ranges::copy(reader.class_uses(), std::back_inserter(read.class_uses));
    return std::nullopt;
  };
  read.notes = scan.Scan(unit, visit, inverted);
  Append(read.notes.findings, std::move(findings));
  return read;
}

// Inverts each condition once, together with those that must be inverted to reach it. Conditions
// that the same macros invert are taken together, since one often supplies what another needs.
class HiddenOpSearch {
 public:
  HiddenOpSearch(const UnitScan& scan, const SourceFile& unit, const BuildDtypes& dtypes,
                 UnitOps& visible)
      : scan_(scan), unit_(unit), dtypes_(dtypes), visible_(visible) {
    for (const OpEntry& op : visible.ops) {
      known_.insert(ComparableBytes(*op.def));
      names_.insert(op.name());
      names_by_place_[ToString(op.location)].push_back(op.name());
    }
    visible_names_ = names_;
    for (const Unreadable& part : visible.notes.unreadable) known_.insert(part.fingerprint);
    for (const DirectRegistration& direct : visible.notes.direct) known_.insert(direct.fingerprint);
  }

  void Run() {
    Queue({}, visible_.notes.undecided);
    for (std::size_t count = 0; !queue_.empty() && count < kMaxOtherReadings; ++count) {
      if (!Read(queue_.front())) break;
      queue_.pop_front();
    }
    for (const Inverted& inverted : queue_) AddWholeFile("", inverted);
    AddOpsNotFound();
  }

 private:
  void Queue(const Inverted& outer, const std::vector<OpenCondition>& conditions) {
    std::map<std::vector<std::string>, std::size_t> groups;
    for (const OpenCondition& condition : conditions) {
      if (!seen_.emplace(condition.file, condition.line).second) continue;
      const auto [group, is_new] = groups.try_emplace(condition.defines, queue_.size());
      if (is_new) queue_.push_back(outer);
      queue_[group->second].push_back(condition);
    }
  }

  // Returns false if the preprocessor ran into a limit, as a branch that no build takes may make
  // it.
  bool Read(const Inverted& inverted) try {
    UnitOps other = ReadOnce(scan_, unit_, dtypes_, inverted);
    visible_.notes.consulted.beside_headers.merge(other.notes.consulted.beside_headers);
    visible_.notes.consulted.all_units |= other.notes.consulted.all_units;
    std::set<std::string> names;
    for (const OpEntry& op : other.ops) names.insert(op.name());
    // An op is renamed if another one, which is gone now, stood in its place.
    std::map<std::string, std::size_t> counts;
    for (OpEntry& op : other.ops) {
      HiddenOp hidden{.name = op.name(), .location = op.location};
      const std::vector<std::string>& here = names_by_place_[ToString(op.location)];
      const std::size_t position = counts[ToString(op.location)]++;
      if (position < here.size() && !names.contains(here[position]))
        hidden.visible_name = here[position];
      hidden.entry = op;
      names.insert(hidden.visible_name);
      if (known_.insert(ComparableBytes(*op.def)).second) Add(std::move(hidden), inverted);
    }
    for (const OpEntry& op : visible_.ops) {
      if (other.notes.unreadable.empty() && !names.contains(op.name()) &&
          absent_.insert(op.name()).second)
        Add({.name = op.name(), .location = op.location, .is_absent = true}, inverted);
    }
    for (const Unreadable& part : other.notes.unreadable) {
      if (part.fingerprint.empty()) AddWholeFile("", inverted);
      if (!part.fingerprint.empty() && known_.insert(part.fingerprint).second)
        Add({.name = part.op, .location = part.location, .fingerprint = part.fingerprint},
            inverted);
    }
    for (const DirectRegistration& direct : other.notes.direct) {
      if (known_.insert(direct.fingerprint).second)
        Add({.location = direct.location, .fingerprint = direct.fingerprint}, inverted);
    }
    Queue(inverted, other.notes.undecided);
    return true;
  } catch (const Error&) {
    return false;
  }

  // An op that a warning names and no reading has needs several conditions to change at once.
  void AddOpsNotFound() {
    std::map<std::string, const OpenCondition*> by_place;
    for (const OpenCondition& condition : visible_.notes.undecided)
      by_place[ToString({scan_.sources().all()[condition.file]->label, condition.line})] =
          &condition;
    std::map<std::string, Inverted> by_op;
    for (const Finding& finding : visible_.notes.findings) {
      const auto condition = by_place.find(ToString(finding.location));
      if (condition != by_place.end() && !finding.op.empty() && !names_.contains(finding.op))
        by_op[finding.op].push_back(*condition->second);
    }
    for (const auto& [op, inverted] : by_op) AddWholeFile(op, inverted);
  }

  // For code that could not be searched, any change to its files must count.
  void AddWholeFile(const std::string& name, const Inverted& inverted) {
    std::set<std::string> files{FingerprintOf(unit_.number)};
    for (const OpenCondition& condition : inverted) files.insert(FingerprintOf(condition.file));
    const OpenCondition& last = inverted.back();
    Add({.name = name,
         .location = {scan_.sources().all()[last.file]->label, last.line},
         .fingerprint = Join({files.begin(), files.end()}, "")},
        inverted);
  }

  const std::string& FingerprintOf(int file) {
    std::string& fingerprint = fingerprints_[file];
    if (fingerprint.empty()) fingerprint = Fingerprint(scan_.sources().all()[file]->lexed.tokens);
    return fingerprint;
  }

  void Add(HiddenOp hidden, const Inverted& inverted) {
    for (const OpenCondition& condition : inverted) {
      for (const std::string& define : condition.defines) {
        if (std::ranges::count(hidden.defines, define) == 0) hidden.defines.push_back(define);
      }
    }
    if (visible_names_.contains(hidden.name)) hidden.visible_name = hidden.name;
    names_.insert(hidden.name);
    visible_.hidden.push_back(std::move(hidden));
  }

  const UnitScan& scan_;
  const SourceFile& unit_;
  const BuildDtypes& dtypes_;
  UnitOps& visible_;
  std::deque<Inverted> queue_;
  // The file and line of each condition that has been queued.
  std::set<std::pair<int, int>> seen_;
  // The signatures and fingerprints, and the names, that any reading has had.
  std::set<std::string> known_, names_;
  std::set<std::string> visible_names_, absent_;
  std::map<std::string, std::vector<std::string>> names_by_place_;
  std::map<int, std::string> fingerprints_;
};

}  // namespace

UnitOps ReadUnitOps(const UnitScan& scan, const SourceFile& unit, const BuildDtypes& dtypes) {
  UnitOps read = ReadOnce(scan, unit, dtypes, {});
  if (!read.notes.undecided.empty()) HiddenOpSearch(scan, unit, dtypes, read).Run();
  return read;
}

}  // namespace opcompat
