"""Rules and stand-in policies: no I/O, no clock, no gRPC. One folder per game."""
