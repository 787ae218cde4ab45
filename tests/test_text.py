import csv
import io

from arena.text import as_name, printable, spreadsheet


def test_a_terminal_is_given_nothing_to_obey():
    assert printable("a\x1b[2J\x9b\r\u202e\ud800\tก\n") == "a\\x1b[2J\\x9b\\r\\u202e\\ud800\tก\n"


def test_a_name_is_one_line_spelled_one_way():
    assert as_name(" cafe\u0301\n bot ") == "caf\xe9 bot"


def test_no_text_in_a_spreadsheet_is_a_formula():
    data = spreadsheet([["=1+1", " @a", "-x", "+1", -1.5, 'ก,"']])
    assert data.startswith(b"\xef\xbb\xbf")
    [row] = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert row == ["'=1+1", "' @a", "'-x", "'+1", "-1.5", 'ก,"']
