#include "io/roles.h"

#include <algorithm>
#include <format>

#include "core/error.h"
#include "core/text.h"

namespace tripcast::io {
namespace {

constexpr std::size_t most_title_rows = 100;

// Without a unit in brackets: "Trips (per day)" is a header of trips.
std::string bare_key(std::string_view header) { return header_key(header.substr(0, header.find_first_of("(["))); }

std::vector<std::string> const& named_by_user(role const& wanted, session const& reading) {
  static std::vector<std::string> const none;
  auto const found = reading.options.columns.find(wanted.name);
  return found != reading.options.columns.end() ? found->second : none;
}

std::vector<std::size_t> columns_where(text_row const& header, auto const& fits) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (fits(header[i])) columns.push_back(i);
  }
  return columns;
}

std::vector<std::size_t> columns_called(text_row const& header, std::string const& name) {
  auto columns = columns_where(header, [&](auto const& cell) { return lower_case(cell) == lower_case(name); });
  if (columns.empty())
    columns = columns_where(header, [&](auto const& c) { return header_key(c) == header_key(name); });
  return columns;
}

bool is_column_number(std::string const& name, std::size_t width) {
  return is_digits(name) && name.size() <= 6 && std::stoul(name) > 0 && std::stoul(name) <= width;
}

struct match {
  std::vector<std::size_t> columns;
  std::string user_header;  // the --column that led here, if one did
};

match by_name(text_row const& header, role const& wanted, session const& reading) {
  if (wanted.kind == value_kind::file_name) return {};
  for (auto const& name : named_by_user(wanted, reading)) {
    if (is_digits(name)) continue;
    if (auto const columns = columns_called(header, name); !columns.empty()) return {columns, name};
  }
  auto names = wanted.other_names;
  names.insert(names.begin(), wanted.name);
  for (auto const& name : names) {
    auto const key = header_key(name);
    auto columns = columns_where(header, [&](auto const& cell) { return bare_key(cell) == key; });
    if (!columns.empty()) return {columns};
  }
  return {};
}

std::optional<std::size_t> by_number(role const& wanted, std::size_t width, session& reading) {
  for (auto const& name : named_by_user(wanted, reading)) {
    if (!is_column_number(name, width)) continue;
    reading.note_used(wanted.name, name);
    return std::stoul(name) - 1;
  }
  return std::nullopt;
}

}  // namespace

role role::optional() const {
  auto copy = *this;
  copy.is_optional = true;
  return copy;
}

role role::or_blank() const {
  auto copy = *this;
  copy.may_be_blank = true;
  return copy;
}

role role::after(earlier_step step) const {
  auto copy = *this;
  copy.made_by = std::move(step);
  return copy;
}

role latitude_role() { return {"lat", value_kind::number, {"latitude", "y"}}; }
role longitude_role() { return {"lon", value_kind::number, {"longitude", "lng", "long", "x"}}; }
role time_role(value_kind kind) { return {"time", kind, {"timestamp", "date_time", "datetime_local", "ts"}}; }

std::optional<std::size_t> find_column(text_row const& header, role const& wanted, std::string const& file,
                                       session& reading) {
  reading.note_sought(wanted.name, header);
  auto const [columns, user_header] = by_name(header, wanted, reading);
  if (user_header.empty()) {
    if (auto const numbered = by_number(wanted, header.size(), reading)) return numbered;
  }
  if (columns.empty()) return std::nullopt;
  if (columns.size() > 1) {
    throw input_error(file,
                      std::format("columns {} and {} could both be '{}'", columns[0] + 1, columns[1] + 1, wanted.name),
                      std::format("Choose one with --column {}=NUMBER.", wanted.name));
  }
  if (!user_header.empty()) reading.note_used(wanted.name, user_header);
  return columns[0];
}

std::vector<std::size_t> named_columns(text_row const& header, std::string const& role_name, session& reading) {
  role const wanted{role_name};
  std::vector<std::size_t> columns;
  for (auto const& name : named_by_user(wanted, reading)) {
    auto const found = is_column_number(name, header.size()) ? std::vector<std::size_t>{std::stoul(name) - 1}
                                                             : columns_called(header, name);
    if (!found.empty()) reading.note_used(role_name, name);
    std::ranges::copy_if(found, std::back_inserter(columns),
                         [&](auto one) { return std::ranges::count(columns, one) == 0; });
  }
  return columns;
}

std::shared_ptr<raw_table const> open_table(std::filesystem::path const& path, session& reading) {
  return std::make_shared<raw_table const>(path, reading);
}

column_layout find_layout(raw_table const& table, std::span<role const> roles, session& reading) {
  column_layout layout;
  std::ptrdiff_t most_named = 0;
  for (std::size_t row = 0; row < std::min(table.head().size(), most_title_rows); ++row) {
    auto const& cells = table.head()[row];
    auto const named =
        std::ranges::count_if(roles, [&](role const& one) { return !by_name(cells, one, reading).columns.empty(); });
    if (named > most_named || !table.is_text()) {
      most_named = named;
      layout = {cells, table.is_text() ? row + 1 : 0};
    }
    if (named == std::ssize(roles)) break;
  }
  auto const header = layout.header.empty() ? text_row(table.width() - 1) : layout.header;
  for (auto const& wanted : roles) layout.columns.push_back(find_column(header, wanted, table.name(), reading));
  return layout;
}

void refuse_missing(role const& wanted, text_row const& header, std::string const& file) {
  std::vector<std::string> names, shown;
  std::ranges::copy_if(header, std::back_inserter(names), [](auto const& name) { return !name.empty(); });
  std::ranges::transform(names, std::back_inserter(shown), in_quotes);
  auto const& [signs, advice] = wanted.made_by;
  bool const is_raw = !signs.empty() && std::ranges::all_of(signs, [&](auto const& sign) {
    return std::ranges::contains(names, sign, header_key);
  });
  throw input_error(file, std::format("there is no '{}' column among {}", wanted.name, listed(shown)),
                    std::format("Name it with --column {}=HEADER, or by its number from 1.{}{}", wanted.name,
                                suggestion(wanted.name, names), is_raw ? " " + advice : ""));
}

}  // namespace tripcast::io
