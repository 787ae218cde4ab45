#!/bin/sh
# Installs bubblewrap where that needs no password. Never fails: `arena` explains what is missing.
[ "$(uname -s)" = Linux ] || exit 0
command -v bwrap >/dev/null && exit 0

if [ "$(id -u)" = 0 ]; then
    as_root=
elif sudo -n true 2>/dev/null; then
    as_root="sudo -n"
else
    echo "bubblewrap, the default sandbox, is missing, and installing it needs root." >&2
    exit 0
fi

echo "Installing bubblewrap, the default sandbox, with this system's package manager." >&2
if command -v apt-get >/dev/null; then
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq --no-install-recommends bubblewrap >/dev/null
elif command -v dnf >/dev/null; then
    $as_root dnf install -y -q bubblewrap
elif command -v pacman >/dev/null; then
    $as_root pacman -S --noconfirm --needed bubblewrap
fi
command -v bwrap >/dev/null || echo "bubblewrap could not be installed." >&2
