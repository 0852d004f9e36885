"""Writes the table of public holidays that is built into tripcast, from the `holidays` package.

A region starts with "@CODE FIRST_YEAR LAST_YEAR WEEKEND", where WEEKEND lists weekdays as digits from 0 (Monday).
Each following line is a holiday's name, a tab, and its dates as days since 1970.
"""

import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import holidays

FIRST_YEAR, LAST_YEAR = 1990, 2050


def region_lines(country: str, subdivision: str | None) -> Iterator[str]:
    found = holidays.country_holidays(country, subdivision, range(FIRST_YEAR, LAST_YEAR + 1), language="en_US")
    if not found:
        return
    code = f"{country}-{subdivision}" if subdivision else country
    weekend = "".join(str(day) for day in sorted(found.weekend))
    yield f"@{code.upper().replace(' ', '_')} {min(found).year} {max(found).year} {weekend}"
    days_by_name = defaultdict(list)
    for day in sorted(found):
        days_by_name[found.get_list(day)[0]].append(str((day - date(1970, 1, 1)).days))
    for name, days in days_by_name.items():
        yield f"{name}\t{' '.join(days)}"


def main() -> None:
    warnings.simplefilter("ignore")  # lunar calendars warn of years past their tables; the region's line has its span
    lines = [""]
    for country, subdivisions in holidays.list_supported_countries(include_aliases=False).items():
        for subdivision in [None, *subdivisions]:
            lines += region_lines(country, subdivision)
    Path(sys.argv[1]).write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
