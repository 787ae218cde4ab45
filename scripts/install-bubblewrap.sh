#!/bin/sh
# Installs bubblewrap and libseccomp, if that needs no password.
# It never fails, because `arena` explains what is missing.
[ "$(uname -s)" = Linux ] || exit 0
installed() {
    command -v bwrap >/dev/null && PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep -q libseccomp
}
installed && exit 0

if [ "$(id -u)" = 0 ]; then
    as_root=
elif sudo -n true 2>/dev/null; then
    as_root="sudo -n"
else
    echo "The default sandbox needs bubblewrap and libseccomp. Install them as root." >&2
    exit 0
fi

echo "Installing bubblewrap and libseccomp for the default sandbox." >&2
if command -v apt-get >/dev/null; then
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq --no-install-recommends bubblewrap libseccomp2 >/dev/null
elif command -v dnf >/dev/null; then
    $as_root dnf install -y -q bubblewrap libseccomp
elif command -v pacman >/dev/null; then
    $as_root pacman -S --noconfirm --needed bubblewrap libseccomp
fi
installed || echo "bubblewrap or libseccomp could not be installed." >&2
