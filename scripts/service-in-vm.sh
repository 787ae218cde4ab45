#!/usr/bin/env bash
# Runs the site from the shipped systemd unit. test-vm.sh runs this inside its virtual machine.
set -euo pipefail
exec 2>&1
trap 'journalctl --no-pager --unit arena | tail -n 20' EXIT

ln -s /opt/venv /opt/arena-harness
useradd --system --home-dir /var/lib/arena arena
cp deploy/arena.service /etc/systemd/system
systemctl enable --now arena

is_healthy() {
    /opt/venv/bin/python -c 'from urllib.request import Request, urlopen
print(urlopen(Request("http://127.0.0.1:8000/health", None, {"Host": "arena.example.edu"})).read())'
}
wait_until_healthy() {
    for _ in $(seq 60); do is_healthy 2>/dev/null && return; sleep 10; done
    return 1
}

wait_until_healthy
journalctl --unit arena | grep "with sandbox bubblewrap"
echo "The service may give its bots cgroups with limits:"
grep memory /sys/fs/cgroup/system.slice/arena.service/cgroup.subtree_control

echo "It starts again after it is killed:"
systemctl kill --kill-whom main --signal KILL arena
sleep 5
wait_until_healthy

systemctl stop arena
[ "$(systemctl show --property Result --value arena)" = success ]
if pgrep --list-full --uid arena; then exit 1; fi
