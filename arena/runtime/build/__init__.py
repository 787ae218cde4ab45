"""Build a bot inside a sandbox."""

from pathlib import Path

# In a built bot's folder. Its name is hidden, so no upload has it already.
OUTPUT = Path(".arena")
CPP_PROGRAM = OUTPUT / "bot"
JAVA_ARGUMENTS = OUTPUT / "java-arguments"
# The name of the toolchain of a bot that has a build command of its own.
OWN_COMMAND = "command"
OUTPUT_MB = 64
OUTPUT_FILES = 10_000
