"""Read a table from CSV or XLSX, however it was saved, and change cells of a CSV in place."""

import codecs
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from arena.errors import Refused, UsageError
from arena.protocol.limits import MEGABYTE

SHEET_MB = 10
ROWS = 20_000
_UNPACKED_MB = 50
_COLUMNS = 2000
# A heading is looked for this far down.
HEADING_ROWS = 30
_SEPARATORS = ",;\t|:"
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SAVE_AS = "Save it as CSV UTF-8 or as XLSX."

Rows = list[list[str]]


@dataclass(frozen=True)
class Sheet:
    rows: Rows
    # For a CSV only: all that it takes to write it again as it was.
    text: str = ""
    encoding: str = ""
    separator: str = ""

    def with_cells(self, cells: Mapping[tuple[int, int], str]) -> bytes:
        """The same bytes, but for these cells, by row and column."""
        pieces, copied = [], 0
        for row, fields in enumerate(_scan(self.text, self.separator)):
            for column in sorted(column for at, column in cells if at == row):
                value, field = cells[row, column], fields[min(column, len(fields) - 1)]
                missing = max(0, column + 1 - len(fields))
                if self.separator in value or (field["quoted"] is not None and not missing):
                    value = f'"{value}"'
                start = field.end("cell") if missing else field.start("cell")
                pieces += [self.text[copied:start], self.separator * missing, value]
                copied = field.end("cell")
        return "".join([*pieces, self.text[copied:]]).encode(self.encoding)


def read_sheet(data: bytes, score: Callable[[Rows], int], encoding: str | None = None) -> Sheet:
    """Of all the ways to split it, or of a workbook's sheets, the one of most `score`."""
    if len(data) > SHEET_MB * MEGABYTE:
        raise Refused(f"The file is larger than {SHEET_MB} MB. Export only the class list.")
    if data.startswith(b"PK\x03\x04"):
        return max(map(Sheet, _workbook(data)), key=lambda sheet: score(sheet.rows))
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")):
        raise Refused(f"This is an old Excel file, a locked one, or a document. {_SAVE_AS}")
    text, encoding = _decode(data, encoding)

    def split(separator: str, most: int) -> Rows:
        return [list(map(_value, fields)) for fields in islice(_scan(text, separator), most)]

    separator = max(_SEPARATORS, key=lambda separator: score(split(separator, HEADING_ROWS)))
    return Sheet(_bounded(split(separator, ROWS + 1)), text, encoding, separator)


def _bounded(rows: Rows) -> Rows:
    if any(map(any, rows[ROWS:])):
        raise Refused(f"The file has more than {ROWS:,} rows. Export only the class list.")
    return rows


def _scan(text: str, separator: str) -> Iterator[list[re.Match[str]]]:
    """Each row's fields, with their places in the text, which the csv module does not give."""
    sep = re.escape(separator)
    field = re.compile(
        rf'(?P<cell> *+"(?P<quoted>(?:[^"]++|"")*+)" *+|[^{sep}\r\n]*+)(?P<end>{sep}|\r*\n|\r|\Z)'
    )
    at = int(text.startswith("\ufeff"))
    row: list[re.Match[str]] = []
    while (at < len(text) or row) and (found := field.match(text, at)):
        at = found.end()
        if len(row) < _COLUMNS:
            row.append(found)
        if found["end"] != separator:
            yield row
            row = []


def _value(field: re.Match[str]) -> str:
    return tidy(field["cell"] if field["quoted"] is None else field["quoted"].replace('""', '"'))


def tidy(cell: str) -> str:
    text = " ".join(re.sub("[\0\ufeff\u200b\u200e\u200f]", "", cell).split())
    # The two ways in which people keep a spreadsheet from dropping an id's zeros.
    guarded = re.fullmatch(r"=\"(.*)\"|'(\d+)", text)
    return unicodedata.normalize("NFC", (guarded[1] or guarded[2] or "") if guarded else text)


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """A byte order mark stays in the text, to be written again."""
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if not marked and data[:200].count(0) > 3:
        marked = "utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"
    if sure := marked or encoding:
        try:
            return data.decode(sure), sure
        except LookupError:
            raise UsageError(f"There is no encoding {sure!r}. Try cp1252 or cp874.") from None
        except UnicodeError:
            raise Refused(f"The file is not text in {sure}. {_SAVE_AS}") from None
    for guess in ("utf-8", "cp1252", "mac-roman", "cp850"):
        try:
            text = data.decode(guess)
        except UnicodeError:
            continue
        if guess == "utf-8" or _reads_as_western(text):
            return text, guess
    raise Refused(
        f"The file is in an old encoding that cannot be told for certain. {_SAVE_AS} Or name it "
        "with --encoding: cp874 for Thai, cp1251 for Cyrillic, cp1250, gbk, shift_jis..."
    )


def _reads_as_western(text: str) -> bool:
    """Text in the wrong code page has runs of accents, and symbols or capitals within words."""
    if re.search(r"[^\x00-\x7f\xa0]{3}", text):
        return False
    for found in re.finditer(r"[^\x00-\x7f\xa0]", text):
        before, odd, after = text[found.start() - 1], found[0], text[found.end() : found.end() + 1]
        apostrophe = odd in "\u2019\xb4" and before.isalpha() and after.isalpha()
        if odd.isalpha():
            within_word = before.islower() or (before.isalpha() and after.islower())
            if (odd.isupper() and within_word) or odd in "\u02c6\u0192\xaa\xba\xb5":
                return False
        elif not apostrophe and before.isalpha() and (after.isalpha() or odd not in "\u201d\u2026"):
            return False
    return True


def _workbook(data: bytes) -> list[Rows]:
    import openpyxl  # Slow to import, and most files are CSV.

    try:
        unpacked = sum(info.file_size for info in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > _UNPACKED_MB * MEGABYTE:
            raise Refused(f"The workbook unpacks past {_UNPACKED_MB} MB. Export only the list.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [_worksheet(sheet) for sheet in book.worksheets[:20]]
    except Refused:
        raise
    # A damaged workbook fails in a dozen ways, most of them undocumented.
    except Exception as error:
        raise Refused(f"The file is damaged, or is not an XLSX workbook. {_SAVE_AS}") from error
    return sheets or [[]]


def _worksheet(sheet: Any) -> Rows:
    if sheet.sheet_state != "visible":
        return []
    sheet.reset_dimensions()
    rows = islice(sheet.iter_rows(), ROWS + 1)
    return _bounded([[_shown(cell) for cell in row[:_COLUMNS]] for row in rows])


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        # A format such as 000000 is all that is left of an id's leading zeros.
        width = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(value)).zfill(width)
    return "" if value is None else tidy(str(value))
