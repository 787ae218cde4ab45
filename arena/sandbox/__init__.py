"""Start, limit, measure and stop one untrusted program."""

import subprocess

# For bots and referees. gRPC must not log, or pause its threads whenever a process is started.
GRPC_ENVIRONMENT = {"GRPC_VERBOSITY": "NONE", "GRPC_ENABLE_FORK_SUPPORT": "0"}
# Popen's `creationflags` for a process that Ctrl-C must not reach on Windows.
NO_CTRL_C: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
