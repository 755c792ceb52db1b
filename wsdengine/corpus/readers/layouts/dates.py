"""Write the dates that a layout finds as ISO dates, so that all files agree.

One file writes all its dates in one order, so 3/4/23 can be read by the others round it.
"""

import re
from contextlib import suppress
from datetime import date, datetime

_NAMED_MONTHS = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y")
_DAY_FIRST = ("%d %m %y", "%d %m %Y", "%Y %m %d", *_NAMED_MONTHS)
_MONTH_FIRST = ("%m %d %y", "%m %d %Y", "%Y %m %d", *_NAMED_MONTHS)
_CLOCK = re.compile(r"(\d{1,2})[:.](\d\d)(?:[:.](\d\d))?")
_MORNING = re.compile(r"(?i)a\.? ?m|vorm|morning|manhã|madrugada|ص|上午|午前|오전")
_AFTERNOON = re.compile(
    r"(?i)p\.? ?m|nachm|abends|noon|evening|night|tarde|noite|م|下午|晚上|午後|오후"
)


def standardise(documents: list[dict[str, str]]) -> None:
    """Join each document's `date` and `time` into one `date`. An unclear date stays as written."""
    written = list(dict.fromkeys(fields["date"] for fields in documents if "date" in fields))
    days = _days(written)
    for fields in documents:
        if "date" not in fields:
            continue
        day, time = days.get(fields["date"]), fields.pop("time", "")
        if day is None:
            fields["date"] = f"{fields['date']} {time}".strip()
        else:
            fields["date"] = day.isoformat() + _clock(time)


def _days(written: list[str]) -> dict[str, date]:
    """The dates that are clear: in the order that reads more of them, or that keeps them sorted."""
    day_first = _parsed(written, _DAY_FIRST)
    # No country that writes dates with full stops puts the month first.
    with_slashes = [text for text in written if not re.match(r"\d+\.", text)]
    month_first = _parsed(with_slashes, _MONTH_FIRST)
    if _fit(day_first) != _fit(month_first):
        return max(day_first, month_first, key=_fit)
    return day_first if day_first == month_first else {}


def _fit(days: dict[str, date]) -> tuple[int, bool]:
    return len(days), list(days.values()) == sorted(days.values())


def _parsed(written: list[str], spellings: tuple[str, ...]) -> dict[str, date]:
    days = {}
    for text in written:
        for spelling in spellings:
            with suppress(ValueError):
                days[text] = datetime.strptime(re.sub(r"\W+", " ", text).strip(), spelling).date()
                break
    return days


def _clock(time: str) -> str:
    clock = _CLOCK.search(time)
    if not clock:
        return ""
    hour = int(clock[1])
    if _MORNING.search(time) or ("night" in time and hour % 12 < 6):
        hour %= 12
    elif _AFTERNOON.search(time):
        hour = hour % 12 + 12
    return f"T{hour:02}:{clock[2]}:{clock[3] or '00'}"
