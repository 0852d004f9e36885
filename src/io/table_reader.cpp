#include "io/table_reader.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "core/files.h"
#include "core/text.h"
#include "io/column_decoder.h"

namespace tripcast::io {
namespace {

bool is_time(value_kind kind) { return kind == value_kind::local_time || kind == value_kind::any_time; }

// Two such ids are kept apart, but are more often a slip. People's ids are left alone, since a warning shows them.
void warn_of_twins(role const& own, std::string const& file, run_context& context) {
  constexpr std::size_t most_compared = 20'000;
  if (own.kind != value_kind::id || own.name == "device" || own.name == "person" || own.pool->size() > most_compared)
    return;
  id_pool looks;
  for (auto const& id : own.pool->names()) {
    auto look = lower_case(with_plain_digits(id));
    if (look.ends_with('.')) look.pop_back();
    auto const known = looks.size();
    if (auto const twin = looks.add(look); twin < known)
      return context.warn(std::format("{}: {} and {} look alike, but are taken as different", file,
                                      in_quotes((*own.pool)[twin]), in_quotes(id)));
  }
}

template <typename T>
void keep_rows(std::vector<T>& values, std::span<std::size_t const> rows) {
  if (values.size() == rows.size() || values.empty()) return;
  for (std::size_t i = 0; i < rows.size(); ++i) values[i] = values[rows[i]];
  values.resize(rows.size());
}

}  // namespace

// One file of the table, being read.
class table_reader::open_file {
 public:
  open_file(std::shared_ptr<raw_table const> cells, column_layout found, table_reader& reader)
      : table(*cells),
        layout(std::move(found)),
        owner_(std::move(cells)),
        reader_(reader),
        parser_(table, layout.first_row, number_columns(), reader.session_.options),
        rows_read_(layout.first_row) {
    std::vector<std::size_t> selected;
    for (std::size_t i = 0; i < reader.roles_.size(); ++i) {
      if (!layout.columns[i]) {
        if (!reader.roles_[i].is_optional && reader.roles_[i].kind != value_kind::file_name) refuse(i);
        continue;
      }
      fields_.push_back({i, {reader.roles_[i], table, *layout.columns[i], parser_, reader.session_.options}});
      selected.push_back(*layout.columns[i]);
    }
    if (fields_.empty()) refuse(0);
    find_dates(selected);
    if (table.is_text()) selected.push_back(first_spare_column());
    spare_slot_ = selected.size() - 1;
    rows_ = table.select(selected, layout.first_row);
  }

  raw_table const& table;
  column_layout const layout;

  [[noreturn]] void refuse(std::size_t role_index) const {
    auto const filled = [](text_row const& row) { return row.size() - std::ranges::count(row, std::string()); };
    auto const fullest = std::ranges::max_element(table.head(), {}, filled);
    bool const has_header = !layout.header.empty() || fullest == table.head().end();
    refuse_missing(reader_.roles_[role_index], has_header ? layout.header : *fullest, table.name());
  }

  bool read_batch() {
    if (!rows_->next()) {
      for (auto const* notes : {&table.notes(), &parser_.notes()}) {
        for (auto const& note : *notes) {
          if (std::ranges::count(reader_.log_.notes, note) == 0) reader_.log_.notes.push_back(note);
        }
      }
      return false;
    }
    for (std::size_t slot = 0; slot < fields_.size(); ++slot) decode(slot);
    choose_rows();
    for (std::size_t slot = 0; slot < fields_.size(); ++slot) {
      auto& values = reader_.columns_[fields_[slot].role_index];
      if (role_at(slot).kind == value_kind::id)
        fields_[slot].decoder.decode_ids(rows_->column(slot), kept_, values.ids);
      if (role_at(slot).kind == value_kind::serial)
        fields_[slot].decoder.decode_serials(rows_->column(slot), kept_, values.times);
      keep_rows(values.numbers, kept_);
      keep_rows(values.times, kept_);
    }
    reader_.row_numbers_.resize(kept_.size());
    for (std::size_t i = 0; i < kept_.size(); ++i) reader_.row_numbers_[i] = rows_read_ + kept_[i] + 1;
    rows_read_ += rows_->size();
    return true;
  }

  double share_read() const {
    return std::min(1.0, static_cast<double>(rows_read_) / static_cast<double>(table.expected_rows() + 1));
  }

 private:
  struct field {
    std::size_t role_index;
    column_decoder decoder;
    std::vector<cell_state> states;
    bool is_time_of_day = false;
  };

  role const& role_at(std::size_t slot) const { return reader_.roles_[fields_[slot].role_index]; }

  std::vector<std::size_t> number_columns() const {
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < layout.columns.size(); ++i) {
      auto const column = layout.columns[i];
      if (column && reader_.roles_[i].kind == value_kind::number && table.storage_of(*column) == storage::text) {
        columns.push_back(*column);
      }
    }
    return columns;
  }

  // A value here means that a separator inside a value has shifted the row.
  std::size_t first_spare_column() const {
    auto const named = std::ranges::find_if(layout.header.rbegin(), layout.header.rend(),
                                            [](auto const& name) { return !name.empty(); });
    std::size_t spare = layout.header.empty() ? table.width() - 1 : layout.header.rend() - named;
    for (auto const column : layout.columns) spare = std::max(spare, column.value_or(0) + 1);
    return std::min(spare, table.width() - 1);
  }

  // A column of times of day takes its dates from a `date` column.
  void find_dates(std::vector<std::size_t>& selected) {
    if (!table.is_text() || layout.first_row >= table.head().size()) return;
    for (std::size_t slot = 0; slot < fields_.size(); ++slot) {
      if (!is_time(role_at(slot).kind) || !parse_clock(table.head()[layout.first_row][selected[slot]])) continue;
      fields_[slot].is_time_of_day = true;
      if (dates_) continue;
      auto const header = layout.header.empty() ? text_row(table.width()) : layout.header;
      auto const column = find_column(header, date_role_, table.name(), reader_.session_);
      if (!column) refuse_missing(date_role_, layout.header, table.name());
      dates_.emplace(date_role_, table, *column, parser_, reader_.session_.options);
      selected.push_back(*column);
    }
  }

  void decode(std::size_t slot) {
    auto& [role_index, decoder, states, is_time_of_day] = fields_[slot];
    auto& values = reader_.columns_[role_index];
    auto const cells = rows_->column(slot);
    auto const kind = role_at(slot).kind;
    states.resize(rows_->size());
    if (kind == value_kind::id || kind == value_kind::serial) {
      decoder.check_ids(cells, states);
    } else if (!is_time(kind)) {
      values.numbers.resize(states.size());
      decoder.decode_numbers(cells, values.numbers, states);
    } else {
      values.times.resize(states.size());
      decoder.decode_times(cells, values.times, states, is_time_of_day ? &*dates_ : nullptr,
                           is_time_of_day ? rows_->column(fields_.size()) : column_view{});
      if (kind == value_kind::any_time && decoder.saw_instants()) require_one_kind_of_time(true);
      if (kind == value_kind::any_time && decoder.saw_clock_times()) require_one_kind_of_time(false);
    }
  }

  void require_one_kind_of_time(bool is_instant) {
    if (reader_.has_instants_.value_or(is_instant) != is_instant) {
      throw input_error(table.name(), "some times have an offset and some have none", "Write them all one way.");
    }
    reader_.has_instants_ = is_instant;
  }

  void choose_rows() {
    faulty_.assign(rows_->size(), 0);
    for (std::size_t slot = 0; slot < fields_.size(); ++slot) {
      if (role_at(slot).may_be_unreadable) continue;
      auto const worst_allowed = role_at(slot).may_be_blank ? cell_state::blank : cell_state::fine;
      std::span const states = fields_[slot].states;
      char* __restrict const faulty = faulty_.data();  // or each store might change the vectors themselves
      for (std::size_t row = 0; row < states.size(); ++row) faulty[row] |= states[row] > worst_allowed ? 1 : 0;
    }
    auto const spare = table.is_text() ? rows_->column(spare_slot_) : column_view{};
    bool const keeps_all = !table.is_text() && !std::string_view(faulty_).contains('\1');
    kept_.resize(keeps_all ? faulty_.size() : 0);
    std::ranges::iota(kept_, 0UZ);
    for (std::size_t row = kept_.size(); row < faulty_.size(); ++row) {
      if (table.is_text() && !trimmed(spare.text(row)).empty()) {
        count_unreadable("more fields than the header", std::format("row {}", rows_read_ + row + 1));
      } else if (faulty_[row] != 0) {
        count_fault(row);
      } else {
        kept_.push_back(row);
      }
    }
    reader_.log_.rows += kept_.size();
    for (std::size_t slot = 0; slot < fields_.size(); ++slot) {
      if (role_at(slot).may_be_unreadable) count_unreadable_cells(slot);
    }
  }

  void count_unreadable_cells(std::size_t slot) {
    auto& [cells, example] = reader_.unreadable_cells_;
    for (auto const row : kept_) {
      if (fields_[slot].states[row] != cell_state::unreadable || ++cells > 1) continue;
      example = std::format("row {}, {}", rows_read_ + row + 1,
                            in_quotes(fields_[slot].decoder.shown(rows_->column(slot), row)));
    }
  }

  void count_unreadable(std::string const& cause, std::string const& example) {
    ++reader_.log_.rows;
    ++reader_.unreadable_rows_;
    reader_.log_.drop(cause, 1, example);
  }

  void count_fault(std::size_t row) {
    auto const has_state = [&](cell_state state) { return [=](field const& one) { return one.states[row] == state; }; };
    if (table.is_text() && std::ranges::all_of(fields_, has_state(cell_state::blank))) return;  // an empty row
    auto const place = std::format("row {}", rows_read_ + row + 1);
    for (std::size_t slot = 0; slot < fields_.size(); ++slot) {
      if (fields_[slot].states[row] != cell_state::unreadable || role_at(slot).may_be_unreadable) continue;
      auto const cell = fields_[slot].decoder.shown(rows_->column(slot), row);
      count_unreadable("unreadable " + role_at(slot).name, place + ", " + in_quotes(cell));
      return;
    }
    std::size_t slot = 0;
    while (fields_[slot].states[row] != cell_state::blank || role_at(slot).may_be_blank) ++slot;
    ++reader_.log_.rows;
    reader_.log_.drop("no " + role_at(slot).name, 1, place);
  }

  std::shared_ptr<raw_table const> owner_;
  table_reader& reader_;
  role const date_role_{"date", value_kind::local_time, {"day"}};
  cell_parser parser_;
  std::vector<field> fields_;  // the query's first columns; then come the dates and the spare column
  std::optional<column_decoder> dates_;
  std::size_t spare_slot_ = 0, rows_read_;
  std::unique_ptr<cell_batches> rows_;
  std::vector<char> faulty_;
  std::vector<std::size_t> kept_;
};

table_reader::table_reader(table_source const& source, std::vector<role> roles, session& reading)
    : roles_(std::move(roles)),
      session_(reading),
      paths_(expand_globs(source)),
      labels_(file_labels(paths_)),
      columns_(roles_.size()) {
  log_.file = files_name(source, paths_);
  open_next();
  for (std::size_t i = 0; i < roles_.size(); ++i) columns_[i].is_present = file_->layout.columns[i].has_value();
}

table_reader::table_reader(std::shared_ptr<raw_table const> table, column_layout layout, std::vector<role> roles,
                           session& reading)
    : roles_(std::move(roles)), session_(reading), paths_{table->name()}, next_path_(1), columns_(roles_.size()) {
  log_.file = table->name();
  for (std::size_t i = 0; i < roles_.size(); ++i) columns_[i].is_present = layout.columns[i].has_value();
  file_ = std::make_unique<open_file>(std::move(table), std::move(layout), *this);
}

void table_reader::open_next() {
  file_.reset();
  auto table = open_table(paths_.at(next_path_++), session_);
  auto layout = find_layout(*table, roles_, session_);
  file_ = std::make_unique<open_file>(std::move(table), std::move(layout), *this);
}

table_reader::~table_reader() = default;

void table_reader::require(std::size_t role_index) const {
  if (!has(role_index)) file_->refuse(role_index);
}

bool table_reader::next() {
  row_numbers_.clear();
  while (row_numbers_.empty()) {
    double const files_read = static_cast<double>(next_path_ - 1) + file_->share_read();
    session_.context.progress("Reading " + log_.file, files_read / static_cast<double>(paths_.size()));
    if (file_->read_batch()) continue;
    if (next_path_ == paths_.size()) {
      for (auto const& own : roles_) warn_of_twins(own, log_.file, session_.context);
      return false;
    }
    open_next();
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (has(i) == file_->layout.columns[i].has_value()) continue;
      throw input_error(file_->table.name(),
                        std::format("of this file and {}, only one has '{}'", paths_[0].string(), roles_[i].name),
                        "Give files that have the same columns.");
    }
  }
  for (std::size_t i = 0; i < roles_.size(); ++i) {
    if (roles_[i].kind == value_kind::file_name)
      columns_[i].ids.assign(size(), roles_[i].pool->add(labels_[next_path_ - 1]));
  }
  return true;
}

std::string table_reader::place_of(std::size_t row) const {
  return std::format("{}, row {}", file_->table.name(), row_numbers_[row]);
}

input_log const& table_reader::checked_log(bool may_be_empty) const {
  if ((log_.rows > 0 || !may_be_empty) && !session_.context.part) log_.require_rows();
  // A few rows may be footers or slips. A tenth of them means that the file has been misunderstood.
  if (unreadable_rows_ > 3 && 10 * unreadable_rows_ > log_.rows) {
    throw input_error(log_.file, "too many rows cannot be read: " + log_.describe_dropped(),
                      "Check the columns (--column), the dates (--date-format) and the quoting of values.");
  }
  return log_;
}

}  // namespace tripcast::io
