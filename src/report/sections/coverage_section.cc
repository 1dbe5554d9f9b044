#include "report/sections/coverage_section.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.h"
#include "registry/dtype.h"
#include "report/dtype_grid.h"
#include "report/escape.h"

namespace opcompat {
namespace {

constexpr CellState kCoveredCell{"+", "has a kernel", Tone::kGood};
constexpr CellState kUncoveredCell{"-", "declared, with no kernel", Tone::kBad};
constexpr CellState kUndeclaredCell{"?", "has a kernel, not declared", Tone::kWarn};

struct DeviceTable {
  std::string heading{};
  DtypeGrid grid{};
};

DeviceTable TableOf(const std::string& device, const std::vector<CoverageRow>& rows) {
  DeviceTable table;
  std::size_t ops = 0, declared = 0, covered = 0, untyped = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const CoverageRow& row = rows[i];
    const bool is_first = i == 0 || rows[i - 1].op != row.op;
    const bool is_only = is_first && (i + 1 == rows.size() || rows[i + 1].op != row.op);
    ops += static_cast<std::size_t>(is_first);
    untyped += static_cast<std::size_t>(row.attr.empty());
    for (const CoverageCell& cell : row.cells) {
      declared += static_cast<std::size_t>(cell.is_declared);
      covered += static_cast<std::size_t>(cell.is_declared && cell.has_kernel);
      table.grid.Set(is_only ? row.op : row.op + "." + row.attr, DtypeName(cell.dtype),
                     !cell.is_declared ? kUndeclaredCell
                     : cell.has_kernel ? kCoveredCell
                                       : kUncoveredCell);
    }
  }
  table.heading = fmt::format("{}: {}", device, Count(ops, "op"));
  if (untyped > 0) table.heading += fmt::format(" ({} with no type attr)", untyped);
  if (declared > 0)
    table.heading +=
        fmt::format(", kernels for {} of {}", covered, Count(declared, "declared dtype"));
  return table;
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

  bool ComesFirst() const override { return true; }

  std::string Text(const Palette& palette) const override {
    return Render([&](const DeviceTable& table) {
      return palette.Bold(Printable(table.heading)) + "\n" + table.grid.Text(palette);
    });
  }

  std::string Markdown() const override {
    return Render([](const DeviceTable& table) {
      return fmt::format("### {}\n\n{}", EscapeMarkdown(table.heading), table.grid.Markdown());
    });
  }

  std::string Html() const override {
    return Render([](const DeviceTable& table) {
      return fmt::format("<h2>{}</h2>\n{}", EscapeHtml(table.heading), table.grid.Html());
    });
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
  template <typename Format>
  std::string Render(const Format& format) const {
    std::vector<std::string> parts;
    for (const auto& [device, rows] : rows_by_device_)
      parts.push_back(format(TableOf(device, rows)));
    return Join(parts, "\n");
  }

  std::map<std::string, std::vector<CoverageRow>> rows_by_device_;
  std::vector<std::string> unjudged_ops_;
  std::vector<KernelEntry> registrations_;
};

class NameListSection : public Section {
 public:
  explicit NameListSection(NameList list) : list_(std::move(list)) {}

  std::string Text(const Palette& /*palette*/) const override { return ""; }
  std::string Markdown() const override { return ""; }
  std::string Html() const override { return ""; }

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
