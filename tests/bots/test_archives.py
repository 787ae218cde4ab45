"""A .tar.gz, and an archive inside another."""

import gzip
import io
import tarfile

import pytest

from arena.bots.listing import ARCHIVE_MB
from arena.bots.unpack import FILES, unpack_bot
from arena.errors import Refused
from tests.support import FIRST_MOVE, write, zipped

CLEAN = {"bot.py": FIRST_MOVE.encode(), "data/น้ำหนัก.txt": b"1 2 3"}


def tarred(files, mode="w:gz", **fields):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            for field, value in {"size": len(content), **fields}.items():
                setattr(info, field, value)
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture
def unpack(tmp_path):
    return lambda name, data: unpack_bot(write(tmp_path / name, data), tmp_path)


WRAPPED = {f"./x/{name}": data for name, data in CLEAN.items()} | {"./x/._bot.py": b""}
SAME = {
    "bot.tar.gz": tarred(WRAPPED),
    "bot.tar": tarred(CLEAN, "w"),
    "renamed.zip": tarred(CLEAN),
    "twice.zip": zipped({"in/bot.zip": zipped(CLEAN), "report.pdf": "", "plot.py": ""}),
    "mixed.tgz": tarred({"a.zip": zipped({"b.tar.gz": tarred(CLEAN)})}),
}


@pytest.mark.parametrize("name", SAME)
def test_it_is_the_same_bot_as_a_plain_zip(unpack, name):
    assert unpack(name, SAME[name]).digest == unpack("plain.zip", zipped(CLEAN)).digest


def test_an_archive_with_no_bot_is_data(unpack):
    files = {"mine.py": "from brain import act", "data.zip": zipped({"w.txt": ""})}
    assert unpack("a.zip", zipped(files)).files.entry == "mine.py"


MANY = {f"{n}.txt": b"" for n in range(FILES + 1)}
REFUSED = {
    "outside the bot's folder": lambda: tarred({**CLEAN, "../up.py": b""}),
    "symbolic link": lambda: tarred({"a": b""}, type=tarfile.SYMTYPE, linkname="elsewhere"),
    "link": lambda: tarred({"a": b""}, type=tarfile.LNKTYPE, linkname="a"),
    "not a regular file": lambda: tarred({"a": b""}, type=tarfile.FIFOTYPE),
    "header is too long": lambda: tarred(CLEAN, pax_headers={"comment": "x" * 40_000}),
    "damaged": lambda: tarred(CLEAN)[:-20],
    "not a zip or a .tar.gz": lambda: gzip.compress(FIRST_MOVE.encode()),
    "limit is 2,000": lambda: zipped({"a.tgz": tarred(MANY)}),
    "too many other": lambda: zipped(
        {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped(CLEAN)})})}
    ),
    "cannot open bot.7z": lambda: zipped({"bot.7z": ""}),
}


@pytest.mark.parametrize("told", REFUSED)
def test_what_cannot_be_used_is_refused_with_the_cause(unpack, told):
    with pytest.raises(Refused, match=told):
        unpack("bot.tar.gz", REFUSED[told]())


@pytest.mark.soak
def test_a_gzip_is_read_only_up_to_the_limit(unpack):
    with pytest.raises(Refused, match="limit of 500 MB when unzipped"):
        unpack("bot.tar.gz", gzip.compress(bytes(2**20)) * (ARCHIVE_MB + 1))
