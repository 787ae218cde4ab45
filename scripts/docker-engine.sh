#!/bin/sh
# Starts or stops a private Docker engine, as root: docker-engine.sh start|stop FOLDER
# It keeps everything in FOLDER, listens on FOLDER/sock, and leaves the host's network alone.
set -eu
folder=$2

wait_for() {
    for _ in $(seq 300); do
        if "$@"; then return; fi
        sleep 0.2
    done
    cat "$folder/log" >&2
    exit 1
}
answers() { docker -H "unix://$folder/sock" version >/dev/null 2>&1; }
is_gone() { [ ! -e "$folder/pid" ]; }

if [ "$1" = start ]; then
    dockerd --bridge=none --iptables=false --ip-forward=false --ip-masq=false \
        --data-root "$folder/data" --exec-root "$folder/exec" --pidfile "$folder/pid" \
        -H "unix://$folder/sock" >"$folder/log" 2>&1 &
    wait_for answers
else
    kill "$(cat "$folder/pid")"
    wait_for is_gone
    # The engine leaves this mounted once a container has used the host's network.
    umount "$folder/exec/netns/default" 2>/dev/null || true
fi
