"""A Python bot's process: `python -m arena.runtime.python PLUGIN FILE [--reseed]`."""

import gc

from arena.runtime.imports import deferring_unused

# What is imported stays, so the collector would search it in vain.
gc.disable()
with deferring_unused():
    from arena.runtime.python.process import main
gc.enable()

main()
