#!/usr/bin/env bash
# Runs a script in a virtual machine with systemd and cgroup v2: test-vm.sh [SCRIPT]
# Needs root, on Debian for x86-64. The machine is emulated, and has no network.
set -euo pipefail
cd "$(dirname "$0")/.."
script=${1:-scripts/inside-vm.sh}
folder=${ARENA_VM_FOLDER:-/var/tmp/arena-vm}
root=$folder/root
export DEBIAN_FRONTEND=noninteractive

if ! command -v qemu-system-x86_64 >/dev/null || ! command -v debootstrap >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends debootstrap e2fsprogs qemu-system-x86 >/dev/null
fi
mkdir -p "$folder"
[ -O "$folder" ] || { echo "$folder belongs to another user. Set ARENA_VM_FOLDER." >&2; exit 1; }

if [ ! -e "$folder/built" ]; then
    echo "Building the system in $folder. Delete that folder to build it again."
    rm -rf --one-file-system "$root"
    debootstrap --variant=minbase --include="$(echo systemd systemd-sysv udev dbus dbus-user-session \
        libpam-systemd login kmod procps linux-image-cloud-amd64 apparmor bubblewrap docker.io \
        python3-venv | tr ' ' ,)" bookworm "$root" >"$folder/build.log"
    chroot "$root" useradd --create-home --groups docker student
    chroot "$root" python3 -m venv /opt/venv
    chroot "$root" systemctl --quiet mask serial-getty@ttyS0.service
    echo '{"bridge": "none", "iptables": false}' >"$root/etc/docker/daemon.json"
    cat >"$root/etc/systemd/system/arena-test.service" <<'UNIT'
[Unit]
After=docker.service systemd-logind.service systemd-user-sessions.service
SuccessAction=poweroff-force
FailureAction=poweroff-force
[Service]
ExecStart=/bin/bash -c 'bash /opt/run.sh && echo The virtual machine passed.'
WorkingDirectory=/opt/project
StandardOutput=file:/dev/ttyS0
[Install]
WantedBy=multi-user.target
UNIT
    chroot "$root" systemctl --quiet enable arena-test.service
    touch "$folder/built"
fi

rm -rf "$root/opt/project" "$root"/opt/wheels/arena_harness-*
.venv/bin/python -m pip wheel -qq --use-pep517 -c requirements.lock -w "$root/opt/wheels" . pytest-xdist joblib
chroot "$root" sh -c '/opt/venv/bin/pip uninstall --quiet --yes arena-harness 2>/dev/null
    /opt/venv/bin/pip install --quiet --no-index --find-links /opt/wheels arena-harness pytest-xdist joblib'
mkdir "$root/opt/project"
cp -R deploy pyproject.toml tests "$root/opt/project"
cp "$script" "$root/opt/run.sh"
rm -f "$folder/disk.img"
mke2fs -q -t ext4 -d "$root" "$folder/disk.img" 4G

timeout 2h qemu-system-x86_64 -accel tcg -cpu max -smp 2 -m 3072 -nic none -no-reboot \
    -display none -serial stdio -kernel "$root"/boot/vmlinuz-* -initrd "$root"/boot/initrd.img-* \
    -append "root=/dev/vda rw console=ttyS0 loglevel=1 systemd.show_status=no mitigations=off" \
    -drive "file=$folder/disk.img,format=raw,if=virtio" -snapshot </dev/null | tee "$folder/output"
grep -q "The virtual machine passed." "$folder/output"
