"""Start, limit, measure and stop one untrusted program."""

# For bots and referees. gRPC must not log, or pause its threads whenever a process is started.
GRPC_ENVIRONMENT = {"GRPC_VERBOSITY": "NONE", "GRPC_ENABLE_FORK_SUPPORT": "0"}
