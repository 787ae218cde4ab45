"""What the users of release 0.1.0 rely on, as that release behaved.

A later release may add to any of it, and reword any message. If one of these tests fails, mend
Arena: the expected values, and the files in `data`, are the release's and do not change.

The slowest are marked `soak`. To run them all: pytest tests/compatibility -m ""
"""
