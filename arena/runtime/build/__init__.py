"""Build a bot inside a sandbox."""

# The name of the toolchain of a bot that has a build command of its own.
OWN_COMMAND = "command"
OUTPUT_MB = 64
OUTPUT_FILES = 10_000
