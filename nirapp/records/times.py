"""Times: read once from people's spellings, and stored as ISO 8601."""

import contextlib
import math
import re
import unicodedata
from datetime import datetime, time, timedelta

import numpy as np
from numpy.typing import NDArray

from chemometrics.arrays import Texts
from nirapp.messages import InputError, Question, short_list
from nirapp.records.cells import cell_number, texts

Times = NDArray[np.object_]  # each a datetime, or None. One without a zone is local
DAY_FIRST, MONTH_FIRST = "dmy", "mdy"
SPREADSHEET_EPOCH = datetime(1899, 12, 30)
SPREADSHEET_DAYS = (30_000, 70_000)  # 1982 to 2091
MAX_LENGTH = 60
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d:])")
_YEAR_FIRST = re.compile(r"\d{4}[./-]\d{1,2}[./-]\d{1,2}")
_NAMED_MONTH = re.compile(
    r"\d[a-z]*[ ./-]*[a-z]{3,9}[ ,./-]+\d\d|[a-z]{3,9}\.? +\d{1,2}\D.*\d{4}", re.IGNORECASE
)


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def stored_time(text: str) -> datetime | None:
    """Return the time of an ISO 8601 text, or None if it is none."""
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def stored_times(cells: Texts) -> Times:
    listed = cells.tolist()
    parsed = {cell: stored_time(cell) for cell in set(listed)}
    return np.fromiter((parsed[cell] for cell in listed), dtype=object, count=len(listed))


def time_text(moment: datetime | None) -> str:
    """Return ISO 8601; the date alone if there is no more to say; nothing for None."""
    if moment is None:
        return ""
    is_date = moment.tzinfo is None and moment.time() == time()
    return moment.date().isoformat() if is_date else moment.isoformat()


def time_texts(moments: Times) -> Texts:
    return texts(map(time_text, moments.tolist()))


def seconds(moment: datetime | None) -> float:
    """Return seconds since 1970, by which times in any zones compare. None comes first."""
    if moment is None:
        return -math.inf
    try:
        return moment.timestamp()
    except (OSError, OverflowError, ValueError):  # Windows knows no local time before 1970
        return (moment - datetime(1970, 1, 1)).total_seconds()


def _plain(cell: str) -> str:
    """Return the cell with plain digits, and Chinese dates and times in Western order."""
    text = unicodedata.normalize("NFKC", cell).strip()
    text = re.sub(r" ?[年月] ?", "-", text).replace("日", " ")
    text = re.sub(r"上午 ?([\d:]+)", r"\1 AM", text)
    return re.sub(r"下午 ?([\d:]+)", r"\1 PM", text)


def _day_comes_first(cells: list[str], order: str, source: str) -> bool:
    """One column has one order, which any number above 12 shows."""
    dates = [match for cell in cells if (match := _NUMERIC_DATE.search(cell))]
    day_first = [date[0] for date in dates if int(date[1]) > 12]
    month_first = [date[0] for date in dates if int(date[3]) > 12]
    if day_first and month_first:
        raise InputError(
            "mixed_dates",
            "In {source}, some dates have the day first ({day_first}) and others the month "
            "({month_first}). Write them all one way.",
            source=source,
            day_first=day_first[0],
            month_first=month_first[0],
        )
    if day_first or month_first:
        return bool(day_first)
    if order:
        return order == DAY_FIRST
    # Those who write dates with points put the day first.
    if doubtful := [date[0] for date in dates if date[2] != "." and int(date[1]) != int(date[3])]:
        raise Question(
            "dates",
            "In {source}, dates such as {dates} may have the day or the month first.",
            choices=(DAY_FIRST, MONTH_FIRST),
            source=source,
            dates=short_list(dict.fromkeys(doubtful), 2),
        )
    return True


def _written_time(cell: str, day_first: bool) -> datetime | None:
    from dateutil import parser  # only for what is not ISO 8601

    if SPREADSHEET_DAYS[0] < (days := cell_number(cell)) < SPREADSHEET_DAYS[1]:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
    is_year_first = bool(_YEAR_FIRST.match(cell))
    # The library would make up whatever part of a date is missing.
    if is_year_first or _NUMERIC_DATE.search(cell) or _NAMED_MONTH.search(cell):
        with contextlib.suppress(ValueError, OverflowError):
            # Zone names such as CST are ambiguous, so only an offset is believed.
            return parser.parse(
                cell, dayfirst=day_first and not is_year_first, tzinfos=lambda _, offset: offset
            )
    return None


def read_times(cells: Texts, order: str, source: str) -> Times:
    """Return the times of a column as people write them; None where a cell holds no whole date.

    `order` is DAY_FIRST, MONTH_FIRST or empty. Raises `Question` if it is needed and empty.
    """
    listed = cells.tolist()
    parsed = {cell: stored_time(cell) for cell in dict.fromkeys(listed)}
    others = {
        cell: _plain(cell)
        for cell, moment in parsed.items()
        if moment is None and 0 < len(cell) <= MAX_LENGTH
    }
    day_first = _day_comes_first(list(others.values()), order, source)
    parsed |= {cell: _written_time(plain, day_first) for cell, plain in others.items()}
    return np.fromiter((parsed[cell] for cell in listed), dtype=object, count=len(listed))
