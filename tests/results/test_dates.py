"""Metadata that holds dates as spreadsheets write them."""

import re
from itertools import product
from pathlib import Path

import pytest

import wsdengine
from wsdengine.results.selecting.dates import read_dates
from wsdengine.results.selecting.selection import Selection


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["5/24/2023", "2/3/2023 9:05 AM", ""], ["2023-05-24", "2023-02-03", ""]),
        (["24/05/2023", "2/3/2023"], ["2023-05-24", "2023-03-02"]),
        (["2.3.1851"], ["1851-03-02"]),
        (["2 May 2023", "3 June 2023"], ["2023-05-02", "2023-06-03"]),
        (["May 2, 2023"], ["2023-05-02"]),
        (["Mar 2023"], ["2023-03"]),
        (["2/3/2023", "4/4/2023"], ["2023", "2023-04-04"]),
        (["5/24/2023", "24/5/2023", "1/2/2023"], ["2023-05-24", "2023-05-24", "2023"]),
        (["5/24/2023", "n/a", "2/3/2023"], ["2023-05-24", "", "2023-02-03"]),
        (
            ["2023-05-24T23:00:00.5-05:00", "2023/5/4", "2023.05.04"],
            ["2023-05-24"] + 2 * ["2023-05-04"],
        ),
        (["24/May/21 3:45 PM", "02/Jun/21 9:05 AM"], ["2021-05-24", "2021-06-02"]),
        (["Mon May 24 15:45:00 +0000 2021", "Mon May 24 15:45:00 EDT 2021"], ["2021-05-24"] * 2),
        (["Fri, 01 May 2020 10:00:00 -0700 (PDT)", "May 1st, 2020 at 9:00 am"], ["2020-05-01"] * 2),
        (["5/24/21 15:45", "6/2/21 9:05", "6/2/68"], ["2021-05-24", "2021-06-02", "1968-06-02"]),
        (["1621871100", "1621871100000", "1621871100.0", "20210524"], ["2021-05-24"] * 4),
        (["1994-Clinton.txt", "2020.0", "2021-05-24-notes.md"], ["1994", "2020", "2021-05-24"]),
        (["May", "Sat", "4.5", "1.2.3", "3.10.12", "12", "May 5", "9:05", "FAC-12", ""], [""] * 10),
    ],
)
def test_a_date_is_read_as_far_as_it_is_certain(values, expected):
    dates = read_dates(values)
    assert [dates[value].iso if value in dates else "" for value in values] == expected


def annotate(dates):
    records = [{"id": f"r{n}", "date": date, "text": "The dog."} for n, date in enumerate(dates, 9)]
    wsdengine.annotate(records, method="first-sense")


def test_they_are_ordered_merged_and_ranged(sqlite):
    annotate(["11/24/2023", "2/3/2023 09:00", "2/3/2023 17:00", "3/1/2022"])
    by_day = [(row.group, row.uses) for row in wsdengine.trend("dog", by="date")]
    assert by_day == [("2022-03-01", 1), ("2023-02-03", 2), ("2023-11-24", 1)]
    assert [row.uses for row in wsdengine.trend("dog", by="date", bin="year")] == [1, 3]
    listed = wsdengine.list_documents(where="date=2023-01..")
    assert [info.document for info in listed] == ["r9", "r10", "r11"]


def documents(where):
    return [info.document for info in wsdengine.list_documents(where=where)]


def test_a_date_can_be_given_as_it_was_written(sqlite):
    annotate(["11/24/2023", "2/3/2023"])
    assert documents("date=11/24/2023") == documents("date=2023-11-24") == ["r9"]


def test_documents_that_are_named_like_dates_are_found_by_name(sqlite):
    wsdengine.annotate([("May 2020", "The dog."), ("June 2020", "A dog.")], method="first-sense")
    assert documents("document=May 2020") == ["May 2020"]


def test_a_year_is_found_with_and_without_a_decimal_point(sqlite):
    annotate(["2020", "2020.0", "2021"])
    assert documents("date=2020") == ["r9", "r10"]


def groups(**options):
    rows = wsdengine.trend("dog", by="date", **options)
    return {row.group: row.group_documents for row in rows}


def test_dates_that_may_have_the_day_or_the_month_first_give_only_their_year(sqlite):
    annotate(["3/1/2022", "1/2/2022"])
    assert groups(bin="year") == {"2022": 2}
    for question in ({"where": "date=2022-02..2022-05"}, {"bin": "month"}):
        with pytest.raises(wsdengine.InputError, match=r"'1/2/2022'.*Write dates as"):
            groups(**question)


def test_ranges_and_bins_read_every_spelling_and_name_what_is_unclear(sqlite, cli):
    annotate(["2021-05-24", "24/May/21 3:45 PM", "1622624700", "1/17/22 11:30", "n/a", "2021"])
    assert documents("date=2021") == documents("date=..2021") == ["r9", "r10", "r11", "r14"]
    assert documents("date=1 May 2021..2021-06") == ["r9", "r10", "r11"]
    assert groups(bin="year") == {"2021": 4, "2022": 1, None: 1}
    assert groups(bin="month") == {"2021-05": 2, "2021-06": 1, "2022-01": 1, None: 2}
    result = cli("trend", "dog", "--where", "date=2021-05..2021-06")
    assert result.status == 0 and "'2021', 'n/a'" in result.err
    assert "'2021'" not in cli("trend", "dog", "--where", "date=2021-01..").err
    assert "'2021'" in cli("trend", "dog", "--where", "date=2021-05").err
    assert documents("date=2021-06-02") == ["r11"]


def test_unix_times_are_dates_only_when_dates_are_asked_for(sqlite):
    annotate([1621871100, 1622624700, 1642419000])
    assert groups(bin="year") == {"2021": 2, "2022": 1}
    assert groups(bin=10) == {"2020..2029": 3}
    assert documents("date=2022..") == documents("date=1630000000..") == ["r11"]
    assert next(iter(groups())) == "1621871100"


def test_spellings_of_a_whole_number_are_one_group(sqlite):
    annotate(["2020", "2020.0", "3.1", "3.10", "4.0"])
    assert groups() == {"3.1": 1, "3.10": 1, "4.0": 1, "2020": 2}
    assert documents("date=2020.0") == ["r9", "r10"]


@pytest.mark.parametrize(
    ("values", "bins", "conditions"),
    [
        ([1.5, 3.5, "4.0", 4.5, -0.5, 9.5, None], [None, 1, 5], ["date=3..4.2", "date=4..<9"]),
        ([1994, "1999.0", 2000, 2004, ""], [None, 1, 10, "year"], ["date=1995..2003"]),
        (
            ["2021-05-24T09:00", "3 June 2021", "1621871100", "12/31/1999", "2021-05-01"],
            [None, "month", "year", 10],
            ["date=2021-05-10..", "date=..2021-05", "date=2021-05-24"],
        ),
    ],
)
def test_a_groups_name_selects_exactly_its_documents(sqlite, values, bins, conditions):
    annotate(values)
    for where, bin in product([None, *conditions], bins):
        for group, size in groups(where=where, bin=bin).items():
            narrowed = Selection.of(where=where).in_group("date", group)
            assert len(wsdengine.list_documents(**narrowed.arguments())) == size, (bin, narrowed)


def test_a_report_compares_bins_of_fractions(sqlite):
    annotate([1.5, 3.5, 4.0, 4.5])
    wsdengine.report("report.html", by="date", bin=1)
    assert re.search(r"4\S+5</b> <span[^>]*>2 documents", Path("report.html").read_text())
