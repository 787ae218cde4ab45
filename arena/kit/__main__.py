"""A Python bot's process: `python -m arena.kit PLUGIN FILE [--reseed]`."""

import gc

from arena.kit.imports import deferring_unused

# What is imported stays, so the collector would search it in vain.
gc.disable()
with deferring_unused():
    from arena.kit.process import main
gc.enable()

main()
