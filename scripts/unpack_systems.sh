#!/usr/bin/env bash
# Unpacks the C libraries of two other systems into build/systems, for tests/ports to start the
# Linux programs on: Debian's for ARM64, and that of CentOS 7. Nothing is installed.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$PWD/build/systems

# shellcheck disable=SC2016 # apt fills that field in.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
  'Release: bookworm' 'Identifier: Packages' | sort -u | tail -1)

rm -rf "$folder"
mkdir -p "$folder"
apt-config dump --no-empty Acquire >"$folder/apt.conf"
mmdebstrap --quiet --mode=chrootless --variant=extract --aptopt="$folder/apt.conf" \
  --architectures=arm64 --include=libc6 bookworm "$folder/arm64" "${mirror:?}"
micromamba create --yes --quiet --prefix "$folder/centos7" --channel conda-forge 'sysroot_linux-64=2.17'
