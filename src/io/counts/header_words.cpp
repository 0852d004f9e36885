#include "io/counts/header_words.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/text.h"

namespace tripcast::io {
namespace {

// In the order of `hint`. A word that ends in * is a stem.
constexpr std::array<std::string_view, 11> vocabulary{
    "date* datum dato data fecha time* zeit* tijd* start* begin* ts дата",
    "hour* hr hh h time stunde* std uhrzeit zeit heure* hora* ora uur tijd tid kl klokke* period* interval* slot час "
    "время",
    "year yr yyyy jahr année annee an año ano anno jaar år год",
    "month mon mm m monat mois mes mês mese maand måned месяц",
    "day dd d tag jour dia día giorno dag день",
    "minute* min mm mi minut*",
    "end ending ends ended to until ende bis fin",
    "sensor* detector* detektor* station* site* counter* loop* segment* location* link zst zählstelle* zaehlstelle* "
    "compteur* capteur* estación estacion standort* meetpunt* cosit",
    "direction* dir richtung* sens sentido lane* spur fahrstreifen",
    "count counts volume* vol flow* traffic vehicles veh intensi* débit debit anzahl* aantal",
    "status* flag* quality qual* valid* error* observed imputed speed* geschw* vitesse* veloc* snelheid occ occup* "
    "ocup* "
    "belegung* taux headway* gap temp temperat* rain rainfall precip* regen niederschlag* snow snowfall cloud clouds "
    "wind "
    "windst* windspeed humid* weather pressure lat latitude lon lng longitude easting northing utm* id version weekday "
    "wochentag dow holiday week lanes samples percent* pct kmh kph mph"};

// Split at punctuation and where a capital follows a small letter.
std::vector<std::string> words_of(std::string_view header) {
  std::string spaced;
  for (std::size_t i = 0; i < header.size(); ++i) {
    char const c = header[i];
    if (i > 0 && c >= 'A' && c <= 'Z' && header[i - 1] >= 'a') spaced += ' ';
    spaced += is_letter(c) || (c & 0x80) != 0 ? c : ' ';
  }
  return split(lower_case(spaced), ' ');
}

}  // namespace

bool hints_at(std::string_view header, hint meaning) {
  static auto const known = [] {
    std::array<std::vector<std::string>, vocabulary.size()> lists;
    std::ranges::transform(vocabulary, lists.begin(), [](auto words) { return split(words, ' '); });
    return lists;
  }();
  if (meaning == hint::other_quantity) {
    auto const lower = lower_case(header);
    for (auto const* unit : {"%", "°", "km/h", "m/s", "(mm)", "[mm]", "hpa"}) {
      if (lower.contains(unit)) return true;
    }
  }
  return std::ranges::any_of(words_of(header), [&](std::string const& word) {
    return std::ranges::any_of(known.at(static_cast<std::size_t>(meaning)), [&](std::string_view one) {
      return one.ends_with('*') ? word.starts_with(one.substr(0, one.size() - 1)) : word == one;
    });
  });
}

}  // namespace tripcast::io
