"""Which of the files that were handed in is the bot."""

import pytest

from arena.bots.unpack import unpack_bot
from arena.errors import Refused
from tests.support import FIRST_MOVE, write_zip


def entry_among(files, folder):
    return unpack_bot(write_zip(folder / "upload.zip", files), folder).files.entry


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"x/bot.js": "", "x/train.py": "", "x/node_modules/a/bot.js": ""}, "bot.js"),
        ({"a.js": "export function act(view) {}", "b.js": "", "plot.py": ""}, "a.js"),
        ({"a.cjs": "", "b.cjs": "\ufeffmodule.exports.actBatch = f\r\n"}, "b.cjs"),
        ({"bot.py": FIRST_MOVE, "page/bot.js": ""}, "bot.py"),
        ({"mine.py": "", "chart.js": ""}, "mine.py"),
        ({"bot.toml": 'language = "Node.js"', "bot.py": "", "bot.js": ""}, "bot.js"),
        ({"bot.toml": 'entry = "src/a.mjs"', "src/a.mjs": "", "bot.py": ""}, "src/a.mjs"),
    ],
)
def test_the_entry_is_found(files, entry, tmp_path):
    assert entry_among(files, tmp_path) == entry


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"bot.py": "", "bot.js": ""}, "More than one file could be the bot: bot.js, bot.py"),
        ({"bot.toml": 'language = "javascript"', "bot.py": ""}, "No JavaScript bot was found"),
        ({"bot.toml": 'language = "javascript"\nentry = "a.ts"', "a.ts": ""}, "ends in .js or"),
        ({"bot.toml": 'language = "python"\nentry = "a.js"', "a.js": ""}, "ends in .py"),
    ],
)
def test_a_doubt_is_refused(files, reason, tmp_path):
    with pytest.raises(Refused, match=reason):
        entry_among(files, tmp_path)
