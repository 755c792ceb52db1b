"""Metadata that holds dates as spreadsheets write them."""

import pytest

import wsdengine
from wsdengine.results.statistics.dates import iso_dates


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["5/24/2023", "2/3/2023 9:05 AM", ""], ["2023-05-24", "2023-02-03", ""]),
        (["24/05/2023", "2/3/2023"], ["2023-05-24", "2023-03-02"]),
        (["2.3.1851"], ["1851-03-02"]),
        (["2 May 2023", "3 June 2023"], ["2023-05-02", "2023-06-03"]),
        (["May 2, 2023"], ["2023-05-02"]),
        (["Mar 2023"], ["2023-03"]),
        (["2/3/2023", "4/5/2023"], None),
        (["5/24/2023", "24/5/2023"], None),
        (["5/24/2023", "soon"], None),
        (["2023-05-24T09:00"], None),
        ([""], None),
    ],
)
def test_dates_are_read_only_if_they_are_clear(values, expected):
    dates = iso_dates(values)
    assert (dates and list(dates.values())) == expected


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


def test_unclear_dates_are_refused_and_not_compared_as_text(sqlite):
    annotate(["3/1/2022", "1/2/2024"])
    with pytest.raises(wsdengine.InputError, match="No document has"):
        wsdengine.list_documents(where="date=2023-01..")
    with pytest.raises(wsdengine.InputError, match="Write dates as"):
        wsdengine.trend("dog", by="date", bin="month")
