#!/usr/bin/env bash
# Installs Arena with Windows' own Python under Wine, and runs pytest there: test-wine.sh ARGUMENTS
set -euo pipefail
cd "$(dirname "$0")/.."

command -v micromamba >/dev/null || { echo "Install micromamba first." >&2; exit 1; }
if ! command -v wine >/dev/null; then
    [ "$(id -u)" = 0 ] || { echo "Install Wine first: sudo apt install wine wine64" >&2; exit 1; }
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends wine wine64
fi

folder=$(mktemp -d)
# TZ is not UTC, and is not a name, so Arena has to ask Windows for the time zone.
export WINEPREFIX=$folder/wine WINEDEBUG=-all TZ=ICT-7 LC_ALL=C.UTF-8
# Wine 8 lacks functions that numpy calls, so use Microsoft's C library, which comes with Python.
export WINEDLLOVERRIDES='ucrtbase=n,b;winedbg.exe=d'
trap 'wineserver -k || true; rm -rf "$folder"' EXIT

# Python needs its standard streams to be pipes, under Wine.
windows() { : | wine "$@" 2>&1 | cat; }

# Later versions call CopyFile2 and VariantToString, which Wine 8 does not have.
micromamba create --quiet --yes --platform win-64 --prefix "$folder/python" \
    --override-channels --channel conda-forge python=3.11
# Wine's default is Windows 7, which Python does not support.
windows winecfg -v win10
windows "$folder/python/python.exe" -m venv 'C:\my venv'
windows 'C:\my venv\Scripts\python.exe' -m pip install --quiet -c requirements.lock . \
    pytest pytest-xdist

# Away from the checkout, so that the tests use what was installed.
mkdir "$WINEPREFIX/drive_c/work"
cp -r tests pyproject.toml "$WINEPREFIX/drive_c/work"
cd "$WINEPREFIX/drive_c/work"
windows 'C:\my venv\Scripts\python.exe' -m pytest "$@"
