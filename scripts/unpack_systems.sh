#!/usr/bin/env bash
# Unpacks the C libraries of two other systems into build/systems, for tests/ports to start the
# Linux programs on: Debian's for ARM64, and that of CentOS 7. Nothing is installed.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/debian.sh
folder=$PWD/build/systems

rm -rf "$folder"
mkdir -p "$folder"
unpack_debian bookworm "$folder/arm64" --architectures=arm64 --include=libc6
micromamba create --yes --quiet --prefix "$folder/centos7" --channel conda-forge 'sysroot_linux-64=2.17'
