#include <zlib.h>

#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>

#include "core/clock.h"
#include "core/error.h"
#include "core/files.h"
#include "io/csv_text.h"
#include "io/table_writer.h"

namespace tripcast::io {
namespace {

// The shortest digits that read back as the same number; whole numbers never take an exponent.
void append_number(std::string& line, double value) {
  std::array<char, 32> digits{};
  char* const last = digits.data() + digits.size();
  bool const is_whole = std::abs(value) < 1e15 && value == std::trunc(value);
  line.append(digits.data(), is_whole ? std::to_chars(digits.data(), last, static_cast<std::int64_t>(value)).ptr
                                      : std::to_chars(digits.data(), last, value).ptr);
}

// Spells the cells of one column.
class column_speller {
 public:
  explicit column_speller(column const& values) {
    if (!values.labels) return;
    for (auto const& label : *values.labels) labels_.push_back(csv_field(label));
  }

  void append(std::string& line, column const& values, std::size_t row) {
    if (values.type == column_type::number) {
      if (!std::isnan(values.numbers[row])) append_number(line, values.numbers[row]);
      return;
    }
    auto const value = values.integers[row];
    if (value == no_integer) return;
    switch (values.type) {
      case column_type::text: line += labels_[value]; break;
      case column_type::integer: line += std::to_string(value); break;
      case column_type::date: line += date_text(static_cast<epoch_day>(value)); break;
      default: append_time(line, value, values.type == column_type::instant);
    }
  }

 private:
  void append_time(std::string& line, epoch_seconds time, bool is_instant) {
    if (date_.empty() || day_of(time) != day_) date_ = date_text(day_ = day_of(time));
    line += date_;
    int const second = second_of_day(time);
    char separator = is_instant ? 'T' : ' ';
    for (int const part : {second / 3600, second / 60 % 60, second % 60}) {
      line += {std::exchange(separator, ':'), static_cast<char>('0' + part / 10), static_cast<char>('0' + part % 10)};
    }
    if (is_instant) line += 'Z';
  }

  std::vector<std::string> labels_;
  epoch_day day_ = 0;
  std::string date_;
};

}  // namespace

void write_csv(table_stream& rows, std::filesystem::path const& path, run_context const& context) {
  auto const name = path.filename().string();
  char const* const mode = extension_of(path).ends_with(".gz") ? "wb3" : "wbT";  // T: no compression
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), mode), gzclose);
  if (!file) throw file_error(name, "be written");
  std::string text;
  auto const flush = [&] {
    if (gzfwrite(text.data(), 1, text.size(), file.get()) != text.size()) throw file_error(name, "be written");
    text.clear();
    context.progress("Writing " + name, rows.share_done());
  };

  std::vector<column_speller> spellers;
  for (auto const& values : rows.batch()) {
    spellers.emplace_back(values);
    text += csv_field(values.name) + ',';
  }
  text.back() = '\n';
  while (rows.next()) {
    auto const& batch = rows.batch();
    for (std::size_t row = 0; row < batch[0].size(); ++row) {
      for (std::size_t i = 0; i < batch.size(); ++i) {
        spellers[i].append(text, batch[i], row);
        text += ',';
      }
      text.back() = '\n';
      if (text.size() > 1 << 20) flush();
    }
  }
  flush();
  if (gzclose(file.release()) != Z_OK) throw file_error(name, "be written");
}

}  // namespace tripcast::io
