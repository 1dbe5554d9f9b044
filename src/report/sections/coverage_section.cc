#include "report/sections/coverage_section.h"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/text.h"
#include "registry/dtype.h"
#include "report/dtype_grid.h"

namespace opcompat {
namespace {

constexpr CellState kCoveredCell{"+", "has a kernel", Tone::kGood};
constexpr CellState kUncoveredCell{"-", "declared, with no kernel", Tone::kBad};
constexpr CellState kUndeclaredCell{"?", "has a kernel, not declared", Tone::kWarn};

// Returns, for example, "2 ops, kernels for 5 of 6 declared dtypes".
std::string SummarizeDevice(const std::vector<CoverageRow>& rows) {
  std::set<std::string_view> ops;
  std::size_t declared = 0, covered = 0, untyped = 0;
  for (const CoverageRow& row : rows) {
    ops.insert(row.op);
    if (row.attr.empty()) ++untyped;
    for (const CoverageCell& cell : row.cells) {
      if (cell.is_declared) ++declared;
      if (cell.is_declared && cell.has_kernel) ++covered;
    }
  }
  std::string summary = Count(ops.size(), "op");
  if (untyped > 0) summary += fmt::format(" ({} with no type attr)", untyped);
  if (declared > 0)
    summary += fmt::format(", kernels for {} of {}", covered, Count(declared, "declared dtype"));
  return summary;
}

DtypeGrid GridOfDevice(const std::vector<CoverageRow>& rows) {
  std::map<std::string_view, int> rows_of_op;
  for (const CoverageRow& row : rows) ++rows_of_op[row.op];
  DtypeGrid grid;
  for (const CoverageRow& row : rows) {
    const std::string label = rows_of_op[row.op] == 1 ? row.op : row.op + "." + row.attr;
    for (const CoverageCell& cell : row.cells) {
      const CellState& if_declared = cell.has_kernel ? kCoveredCell : kUncoveredCell;
      grid.Set(label, DtypeName(cell.dtype), cell.is_declared ? if_declared : kUndeclaredCell);
    }
  }
  return grid;
}

nlohmann::ordered_json RegistrationJson(const KernelEntry& kernel) {
  auto constraints = nlohmann::ordered_json::object();
  for (const auto& constraint : kernel.def.constraint()) {
    for (const pb::DataType dtype : DtypesIn(constraint.allowed_values())) {
      constraints[constraint.name()].push_back(DtypeName(dtype));
    }
  }
  return {{"op", kernel.def.op()},
          {"device", kernel.def.device_type()},
          {"constraints", std::move(constraints)},
          {"label", kernel.def.label()},
          {"location", {{"path", kernel.location.path}, {"line", kernel.location.line}}}};
}

class CoverageSection : public Section {
 public:
  CoverageSection(const KernelCoverage& coverage, const KernelIndex& kernels)
      : rows_by_device_(coverage.rows_by_device), unjudged_ops_(coverage.unjudged_ops) {
    for (const auto& [op, entries] : kernels.ops()) {
      for (const KernelEntry& kernel : entries) {
        if (kernel.location.line > 0) registrations_.push_back(kernel);
      }
    }
  }

  void AddTo(SectionContent& content) const override {
    for (const auto& [device, rows] : rows_by_device_) {
      content.answer.push_back({device, SummarizeDevice(rows)});
      content.tables.push_back({device + " kernels", GridOfDevice(rows)});
    }
  }

  void AddToJson(nlohmann::ordered_json& report) const override {
    auto cells = nlohmann::ordered_json::array(), kernels = nlohmann::ordered_json::array();
    for (const auto& [device, rows] : rows_by_device_) {
      for (const CoverageRow& row : rows) {
        const auto add = [&, &name = device](const std::string& dtype, bool is_declared,
                                             bool has_kernel) {
          cells.push_back({{"op", row.op},
                           {"attr", row.attr},
                           {"dtype", dtype},
                           {"device", name},
                           {"declared", is_declared},
                           {"kernel", has_kernel}});
        };
        if (row.attr.empty()) add("", true, row.has_kernel);
        for (const CoverageCell& cell : row.cells)
          add(DtypeName(cell.dtype), cell.is_declared, cell.has_kernel);
      }
    }
    for (const KernelEntry& kernel : registrations_) kernels.push_back(RegistrationJson(kernel));
    report["coverage"] = std::move(cells);
    report["unjudged_ops"] = unjudged_ops_;
    report["kernels"] = std::move(kernels);
  }

 private:
  std::map<std::string, std::vector<CoverageRow>> rows_by_device_;
  std::vector<std::string> unjudged_ops_;
  std::vector<KernelEntry> registrations_;
};

class NameListSection : public Section {
 public:
  explicit NameListSection(NameList list) : list_(std::move(list)) {}

  void AddTo(SectionContent& /*content*/) const override {}

  void AddToJson(nlohmann::ordered_json& report) const override {
    nlohmann::ordered_json& json =
        report["list"] = {{"path", list_.path}, {"entries", list_.size()}};
    for (const NameList::Section& section : list_.sections) {
      std::vector<std::string> names;
      for (const NameList::Entry& entry : section.entries) names.push_back(entry.name);
      json["sections"].push_back({{"title", section.title}, {"names", names}});
    }
  }

 private:
  NameList list_;
};

}  // namespace

std::shared_ptr<const Section> MakeCoverageSection(const KernelCoverage& coverage,
                                                   const KernelIndex& kernels) {
  return std::make_shared<CoverageSection>(coverage, kernels);
}

std::shared_ptr<const Section> MakeNameListSection(NameList list) {
  return std::make_shared<NameListSection>(std::move(list));
}

}  // namespace opcompat
