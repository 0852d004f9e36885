#include "report/page.h"

#include <algorithm>
#include <filesystem>

#include "core/text.h"
#include "report/charts.h"

extern "C" char const tripcast_asset_script[], tripcast_asset_style[];

namespace tripcast::report {

void page::add(std::string const& heading, std::string const& caption, json block) {
  block["heading"] = heading;
  block["caption"] = caption;
  blocks.push_back(std::move(block));
}

void add_inputs(page& report, std::span<input_log const> inputs, std::span<std::string const> warnings) {
  json rows = json::array();
  std::vector<std::string> others(warnings.begin(), warnings.end());
  for (auto const& log : inputs) {
    auto remarks = log.notes;
    for (auto const& [cause, tally] : log.dropped)
      remarks.push_back(cause + ": " + readable(static_cast<double>(tally.rows)));
    rows.push_back({{"file", std::filesystem::path(log.file).filename().string()},
                    {"rows", log.rows},
                    {"dropped", log.dropped_rows()},
                    {"remarks", join(remarks, "; ")}});
    std::erase(others, log.file + ": " + log.describe_dropped());
  }
  if (!rows.empty())
    report.add("What was read", others.empty() ? "" : "Note: " + join(others, ". Note: ") + ".", table(rows));
}

std::string to_html(page const& report) {
  std::string data;
  for (char const c : to_text({{"title", report.title},
                               {"finding", report.finding},
                               {"label", report.label},
                               {"blocks", report.blocks}})) {
    data += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);  // so that no text can end the script
  }
  return std::string(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,"><title>tripcast</title><style>)") +
         tripcast_asset_style +
         "</style></head>\n<body><noscript>This report draws its charts with JavaScript.</noscript>\n" +
         R"(<script id="data" type="application/json">)" + data + "</script>\n<script>" + tripcast_asset_script +
         "drawPage(JSON.parse(document.getElementById('data').textContent));</script></body></html>\n";
}

}  // namespace tripcast::report
