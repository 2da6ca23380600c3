#!/bin/sh
# Installs what is missing: system packages, then Python's into .venv. Quick when nothing is.
set -eu
cd "$(dirname "$0")/.."

have() { command -v "$1" >/dev/null 2>&1; }

# PYTHON names the interpreter. Without it, an environment that is there keeps its own.
python=${PYTHON:-python3}
if [ -z "${PYTHON:-}" ] && [ -f .venv/installed ]; then
    kept=$(.venv/bin/python -c 'import sys; print(sys._base_executable)' 2>/dev/null) && python=$kept
fi
check_python() {
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    found=$("$python" --version 2>/dev/null) || found="not there"
    echo "pkm4 needs Python 3.11 or later, and $python is $found." >&2
    echo "Name another interpreter, as in: make setup PYTHON=python3.12" >&2
    exit 1
}
if have "$python" || [ -n "${PYTHON:-}" ]; then
    check_python
fi

missing=
have cc && echo '#include <stdlib.h>' | cc -E - >/dev/null 2>&1 || missing="$missing gcc libc6-dev"
have make || missing="$missing make"
have arm-none-eabi-gcc || missing="$missing gcc-arm-none-eabi"
have arm-none-eabi-gcc && [ -f "$(arm-none-eabi-gcc -print-file-name=libc.a)" ] ||
    missing="$missing libnewlib-arm-none-eabi"
have qemu-system-arm || missing="$missing qemu-system-arm"
have st-flash || missing="$missing stlink-tools"
"$python" -c 'import ensurepip, venv' 2>/dev/null || missing="$missing python3 python3-venv"
for tool in ${PKM4_TOOLS:-}; do
    have "$tool" && continue
    missing="$missing ${PKM4_TOOL_PACKAGES:-$PKM4_TOOLS}"
    break
done
for package in ${PKM4_EXTRA_PACKAGES:-}; do
    dpkg -s "$package" >/dev/null 2>&1 || missing="$missing $package"
done

if [ -n "$missing" ]; then
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    if ! have apt-get || ! have "${as_root:-true}"; then
        echo "Install these packages, or your system's like, and run make again:" >&2
        echo "    apt-get install$missing" >&2
        exit 1
    fi
    echo "Installing$missing"
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

check_python

# The environment holds only the dependencies, so that the checkout's own code is what runs.
wanted=$("$python" -c '
import os, sys, tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
print(*project["dependencies"], *project["optional-dependencies"]["dev"])
print(os.getcwd(), *sys.version_info[:2])')
if [ "$wanted" != "$(cat .venv/installed 2>/dev/null)" ] || ! .venv/bin/python -c '' 2>/dev/null; then
    echo "Installing Python packages into .venv"
    "$python" -m venv --clear .venv
    .venv/bin/python -m pip install --quiet --disable-pip-version-check $(echo "$wanted" | head -n 1)
    echo "$wanted" >.venv/installed
fi
