#include "commands/choice/survey_rows.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/files.h"
#include "core/text.h"
#include "io/number_text.h"
#include "io/survey_layout.h"
#include "io/table_reader.h"

namespace tripcast::commands {
namespace {

using io::value_kind;
using field = std::optional<std::size_t>;  // a role's place, if its column exists

// Asks for columns one by one, and then reads them.
class survey_columns {
 public:
  survey_columns(std::shared_ptr<io::raw_table const> table, io::survey_layout const& layout,
                 std::span<std::string const> scale)
      : table_(std::move(table)), layout_{layout.header, layout.first_row}, scale_(scale) {}

  field add(field column, value_kind kind, id_pool* pool = nullptr) {
    if (!column) return std::nullopt;
    layout_.columns.push_back(column);
    roles_.push_back({layout_.header.empty() ? "" : layout_.header[*column], kind, {}, pool, false, true, true});

    return roles_.size() - 1;
  }
  field add_number(field column) {
    bool const has_words =
        column && has_cell(*column, [&](std::string const& cell) { return io::scale_value(cell, scale_).has_value(); });
    return has_words ? add(column, value_kind::id, &words_) : add(column, value_kind::number);
  }
  bool has_text(std::size_t column) const {
    return has_cell(column, [](std::string const& cell) {
      return !io::is_blank(cell) && !io::parse_number(cell, '.') && !io::parse_number(cell, ',');
    });
  }

  io::table_reader& start(io::session& files) { return reader_.emplace(table_, layout_, roles_, files); }

  bool is_empty_row(std::size_t row) const {
    return std::ranges::all_of(std::views::iota(0UZ, roles_.size()), [&](std::size_t i) {
      return roles_[i].kind == value_kind::id ? id(i, row) == no_id : std::isnan(reader_->numbers(i)[row]);
    });
  }
  id_index id(field which, std::size_t row) const { return which ? reader_->ids(*which)[row] : no_id; }
  double number(field which, std::size_t row, double otherwise) {
    if (!which) return otherwise;
    if (roles_[*which].kind != value_kind::id) return reader_->numbers(*which)[row];
    for (auto& known = word_values_; known.size() < words_.size();) {
      auto const& word = words_[known.size()];
      known.push_back(
          io::scale_value(word, scale_).or_else([&] { return io::parse_number(word, '.'); }).value_or(no_number));
    }
    return id(which, row) != no_id ? word_values_[id(which, row)] : no_number;
  }

 private:
  // Among its first cells. Text that is stored as such, outside a text file, is taken to have any.
  bool has_cell(std::size_t column, auto const& fits) const {
    if (!table_->is_text()) return table_->storage_of(column) == io::storage::text;
    return std::ranges::any_of(table_->head() | std::views::drop(layout_.first_row),
                               [&](auto const& row) { return fits(row[column]); });
  }

  std::shared_ptr<io::raw_table const> table_;
  io::column_layout layout_;
  std::span<std::string const> scale_;
  std::vector<io::role> roles_;
  id_pool words_;
  std::vector<double> word_values_;
  std::optional<io::table_reader> reader_;
};

struct slot_fields {
  id_index alternative;
  std::vector<field> attributes;
  field available, response;
};

std::string response_in(io::survey_layout const& layout, arguments const& args, std::string const& file) {
  bool const has_score = layout.slots[0].score.has_value(), has_chosen = layout.slots[0].chosen || layout.choice;
  if (!args.has("response")) return "";
  auto const wanted = args.text("response") != "auto" ? args.text("response") : has_score ? "score" : "chosen";
  if (!(wanted == "score" ? has_score : has_chosen)) io::refuse_missing({wanted}, layout.header, file);
  return wanted;
}

std::vector<slot_fields> ask_for_slots(io::survey_layout const& layout, choice::survey_terms const& terms,
                                       survey_columns& columns, survey_rows& found) {
  std::vector<slot_fields> slots;
  std::vector<std::string> names;
  for (auto const& slot : layout.slots) {
    auto& own = slots.emplace_back(layout.alternative ? no_id : found.alternatives.add(slot.alternative));
    for (auto const& [name, column] : std::views::zip(terms.attributes, slot.attributes)) {
      own.attributes.push_back(columns.add_number(column));
      if (!column)
        found.log.notes.push_back(std::format("{} has no column of {}, so that is 0", slot.alternative, name));
    }
    own.available = columns.add(slot.available, value_kind::truth);
    if (!found.response.empty())
      own.response =
          found.response == "score" ? columns.add_number(slot.score) : columns.add(slot.chosen, value_kind::truth);
    names.push_back(std::format("{} = {}", slots.size(), slot.alternative));
  }
  if (!layout.alternative) found.log.notes.push_back("a wide table, with the alternatives " + listed(names));
  return slots;
}

// The slot that a wide table's choice names, or else numbers from 1; past the last if neither.
std::size_t slot_chosen(std::string const& choice, io::survey_layout const& layout) {
  auto const named = std::ranges::find(layout.slots, lower_case(choice),
                                       [](auto const& slot) { return lower_case(slot.alternative); });
  bool const has_numbered_names = is_digits(layout.slots[0].alternative);
  if (named != layout.slots.end() || has_numbered_names || !is_digits(choice) || choice.size() > 4)
    return named - layout.slots.begin();
  return std::stoul(choice) - 1;
}

}  // namespace

survey_rows read_survey_rows(choice::survey_terms& terms, bool is_new, call const& job) {
  auto const table = io::open_table(job.args.text("choices"), job.files);
  auto others = terms.segment_columns;
  others.append_range(terms.context | std::views::transform(&choice::survey_terms::context_column::name));
  auto const layout = io::find_survey_layout(*table, terms.attributes, others, job.files);
  survey_rows found{.alternatives = id_pool(terms.alternatives),
                    .levels = std::vector<id_pool>(terms.context.size()),
                    .response = response_in(layout, job.args, table->name())};
  survey_columns columns(table, layout, terms.scale_words);
  id_pool choices, segment_words;
  auto const case_id = columns.add(layout.case_id, value_kind::id, &found.case_ids),
             person = columns.add(layout.person, value_kind::id, &found.people),
             alternative = columns.add(layout.alternative, value_kind::id, &found.alternatives),
             weight = columns.add(layout.weight, value_kind::number),
             choice = columns.add(found.response == "chosen" && !layout.slots[0].chosen ? layout.choice : std::nullopt,
                                  value_kind::id, &choices);
  auto const slots = ask_for_slots(layout, terms, columns, found);
  std::vector<field> segments, context;
  for (auto const column : layout.others | std::views::take(terms.segment_columns.size()))
    segments.push_back(columns.add(column, value_kind::id, &segment_words));
  for (auto&& [own, pool, column] :
       std::views::zip(terms.context, found.levels, layout.others | std::views::drop(segments.size()))) {
    if (is_new) own.is_numeric = !columns.has_text(column);
    pool = id_pool(own.levels);
    context.push_back(own.is_numeric ? columns.add(column, value_kind::number)
                                     : columns.add(column, value_kind::id, &pool));
  }

  auto& reader = columns.start(job.files);
  std::vector<std::string> words(segments.size());
  for (std::int64_t serial = 0; reader.next();) {
    for (std::size_t i = 0; i < reader.size(); ++i) {
      if (columns.is_empty_row(i)) {
        --reader.log().rows;
        continue;
      }
      for (auto&& [word, which] : std::views::zip(words, segments))
        word = columns.id(which, i) != no_id ? segment_words[columns.id(which, i)] : "blank";
      survey_rows::row row{case_id ? columns.id(case_id, i) : found.case_ids.add_number(++serial),
                           columns.id(person, i), columns.id(alternative, i), found.segments.add(join(words, " / ")),
                           static_cast<float>(columns.number(weight, i, 1))};
      if (row.case_id == no_id || (alternative && row.alternative == no_id)) {
        reader.log().drop(row.case_id == no_id ? "no case" : "no alternative", 1, reader.place_of(i));
        continue;
      }
      auto const chosen =
          columns.id(choice, i) != no_id ? slot_chosen(choices[columns.id(choice, i)], layout) : slots.size();
      for (auto const& [k, slot] : slots | std::views::enumerate) {
        if (!alternative) row.alternative = slot.alternative;
        row.is_available = columns.number(slot.available, i, 1) != 0;
        row.response = static_cast<float>(columns.number(slot.response, i, std::cmp_equal(k, chosen) ? 1 : 0));
        if (row.response < 0 || (found.response == "chosen" && row.response > 0 && row.response != 1)) {
          throw input_error(reader.place_of(i), std::format("{} cannot be {}", found.response, row.response),
                            "Mark the chosen row with 1 and the others with 0; scores are 0 or more.");
        }
        found.rows.push_back(row);
        for (auto const which : slot.attributes) found.x.push_back(columns.number(which, i, 0));
        for (auto const& [own, which] : std::views::zip(terms.context, context))
          found.context.push_back(own.is_numeric ? columns.number(which, i, 0) : columns.id(which, i));
      }
    }
  }
  auto const notes = std::exchange(found.log, reader.checked_log()).notes;
  found.log.notes.append_range(notes);
  found.rows_a_line = slots.size();
  return found;
}

}  // namespace tripcast::commands
