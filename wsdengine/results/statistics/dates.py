"""Read dates as spreadsheets write them, so that they can be ordered, merged and ranged."""

import re
from collections.abc import Collection
from datetime import datetime

_LAYOUTS = (
    "%m/%d/%Y", "%d/%m/%Y", "%m-%d-%Y", "%d-%m-%Y", "%d.%m.%Y", "%Y/%m/%d",
    "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y", "%B %Y", "%b %Y",
)  # fmt: skip
_TIME_OF_DAY = re.compile(r",? \d{1,2}:\d\d.*")


def iso_dates(values: Collection[str]) -> dict[str, str] | None:
    """Each value as a date such as 1994-03-02, if all are dates that can be read in only one way.

    The values are judged together, since 24/5/2023 shows that 2/3/2023 is in March.
    """
    readings = [reading for layout in _LAYOUTS if (reading := _read_all(values, layout))]
    is_certain = readings and all(reading == readings[0] for reading in readings)
    return readings[0] if is_certain else None


def _read_all(values: Collection[str], layout: str) -> dict[str, str] | None:
    dates = {}
    by_day: dict[str, str] = {}  # Many values may differ only in their time of day.
    for value in values:
        day = _TIME_OF_DAY.sub("", value).strip()
        if day and day not in by_day:
            try:
                date = datetime.strptime(day, layout).date().isoformat()
            except ValueError:
                return None
            by_day[day] = date if "%d" in layout else date.rpartition("-")[0]
        dates[value] = by_day.get(day, "")
    return dates if by_day else None
