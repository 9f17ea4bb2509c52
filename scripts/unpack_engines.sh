#!/usr/bin/env bash
# Unpacks the Blender and the Godot of Debian unstable, with all their libraries, into build/engines
# (1.5 GB). Nothing is installed. The tests start them as build/engines/bin/blender and godot.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/debian.sh
folder=$PWD/build/engines

rm -rf "$folder"
mkdir -p "$folder/bin"
unpack_debian sid "$folder/system" --include=blender,godot,python3-numpy,python3-pytest

# The programs need a newer C library than the system's, so its own loader starts them. A library
# path in the environment would reach the understudy that the add-on runs, too.
cat >"$folder/start" <<'EOF2'
#!/bin/sh
usr=$(dirname "$(readlink -f "$0")")/system/usr
own=$usr/lib/$(uname -m)-linux-gnu
path=$own:$usr/lib
for part in blas lapack libproxy pulseaudio; do path=$path:$own/$part; done
export BLENDER_SYSTEM_RESOURCES="$usr/share/blender" BLENDER_SYSTEM_PYTHON="$usr" PYTHONHOME="$usr"
exec "$own"/ld-linux-*.so.? --library-path "$path" "$usr/bin/$(basename "$0")" "$@"
EOF2
chmod +x "$folder/start"
ln -s ../start "$folder/bin/blender"
ln -s ../start "$folder/bin/godot"
"$folder/bin/blender" --version | sed -n 1p
echo "Godot $("$folder/bin/godot" --headless --version)"
