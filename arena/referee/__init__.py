"""Play one match: a `Match` goes in, and an `Outcome` comes out."""

import os

from arena.sandbox import GRPC_ENVIRONMENT

# Here, because gRPC must see them before any module of this package imports it.
for _name, _value in GRPC_ENVIRONMENT.items():
    os.environ.setdefault(_name, _value)
