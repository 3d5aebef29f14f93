"""A document's own date, as tables write it."""

import datetime
import re

from fairseq_drs.base.errors import DrsError
from fairseq_drs.text.dates import month_of
from fairseq_drs.text.word_classes import LANGUAGES

ORDERS = ("dmy", "mdy")
_CLOCK = re.compile(r"[T ,]\s?\d\d?:\d\d.*", re.DOTALL)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_LONGEST = 80  # Characters.


def date_of(value: object, order: str | None = None) -> datetime.date | None:
    """None for an empty value. `order` says whether 05/03/2019 starts with its day.

    Raises:
        DrsError: It is no date, or can be read in two ways.
    """
    if value is None or str(value).strip().lower() in ("", "nan", "nat", "<na>"):
        return None
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    text = str(value).strip()[:_LONGEST]
    if len(found := set(_readings(_CLOCK.sub("", text), order))) == 1:
        return found.pop()
    if found:
        raise DrsError(f"the date {text!r} has two readings. Give --date-order dmy or mdy.")
    raise DrsError(f"{text!r} is not a whole date. Write it like 2019-05-03.")


def _readings(text: str, order: str | None) -> list[datetime.date]:
    compact = _COMPACT.fullmatch(text)
    numbers = list(compact.groups()) if compact else re.findall(r"[0-9]+", text)
    words = re.findall(r"[^\W\d_]+", text.lower())
    months = list(filter(None, (month_of(word, lang) for word in words for lang in LANGUAGES)))
    parts = []
    if months and len(numbers) == 2:
        day, year = sorted(numbers, key=len)
        parts = [(year, str(months[-1]), day)]
    elif len(numbers) == 3 and len(numbers[0]) == 4:
        parts = [(numbers[0], numbers[1], numbers[2])]
    elif len(numbers) == 3:
        one, other, year = numbers
        # Only countries that put the day first write dots.
        orders = [order] if order else ORDERS[:1] if "." in text else ORDERS
        parts = [(year, other, one) if each == "dmy" else (year, one, other) for each in orders]
    found = []
    for year, month, day in parts:
        try:
            pattern = "%y %m %d" if len(year) == 2 else "%Y %m %d"
            found.append(datetime.datetime.strptime(f"{year} {month} {day}", pattern).date())
        except ValueError:
            continue
    return found
