"""The languages that this machine seems to be set up for, found without starting a sandbox."""

import shutil

from arena.runtime.languages import CPP, JAVA, JAVASCRIPT, LANGUAGES, Language
from arena.sandbox.node import is_set_up


def offered_languages() -> list[Language]:
    """For what the site shows. A bot in any language may be uploaded, and is then tried."""
    found = {JAVASCRIPT: is_set_up(), CPP: shutil.which("c++"), JAVA: shutil.which("javac")}
    return [language for language in LANGUAGES if found.get(language, True)]
