#!/usr/bin/env bash
# Makes every package from the committed tree, in a folder outside the checkout, and has each do the
# main job: try_packages.sh FOLDER [deb] [wheel] [pip-git] [fetch-content]
#
# It needs Debian 12 and root, since "deb" installs the packages with apt and removes them again.
# $PYTHON must have what pyproject.toml requires, with pip, build and auditwheel: nothing is fetched
# from PyPI. The other parts compare their results with that of "deb", so run that one first.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
python=$(command -v "${PYTHON:-python3}")
mkdir -p "${1:?usage: try_packages.sh FOLDER [PART...]}"
cd "$1"
work=$PWD
shift
[ $# -gt 0 ] || set -- deb wheel pip-git fetch-content

commit=$(git -C "$repository" rev-parse HEAD)
mkdir -p tmp
export UNDERSTUDY_HOME=$work/home TMPDIR=$work/tmp
export CMAKE_BUILD_PARALLEL_LEVEL=${JOBS:-$(nproc)}
# The builds have like flags and layouts, so the first one serves most of the others.
export CXX=${CXX:-c++} CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1
unset PYTHONPATH

[ -d source ] || git init --quiet source
git -C source fetch --quiet "$repository" "$commit"
git -C source checkout --quiet "$commit"

passed=()
# same_as_deb NAME COMMAND...: the command, given a clip, a character and an output, writes the very
# file that the installed program did.
same_as_deb() {
  rm -f "$1.glb"
  "${@:2}" samples/runner.glb samples/gardener.glb "$1.glb"
  cmp deb.glb "$1.glb"
  passed+=("$1")
}

# build_example NAME OPTION...
build_example() {
  cmake -G Ninja -S source/examples/cmake_project -B "$1" "${@:2}"
  cmake --build "$1"
  same_as_deb "$1" "$1/retarget"
}

# in_fresh_python NAME REQUIREMENT
in_fresh_python() {
  "$python" -m venv --clear --system-site-packages --without-pip "$1"
  "$1/bin/python" -m pip install --no-index --no-cache-dir --no-build-isolation "$2"
  ls "$1"/lib/*/site-packages/understudy/{py.typed,_core.pyi}
  same_as_deb "$1" "$1/bin/python" source/examples/five_lines.py
}

try_deb() {
  if dpkg --status understudy >/dev/null 2>&1 || dpkg --status libunderstudy-dev >/dev/null 2>&1; then
    echo "Understudy is installed already, and this would remove it." >&2
    exit 1
  fi
  rm -rf source/dist find-package
  make -C source deb JOBS="$CMAKE_BUILD_PARALLEL_LEVEL"
  cmake --build source/build/debian --target understudy-samples
  source/build/debian/bin/understudy-samples samples

  trap 'dpkg --purge understudy libunderstudy-dev' EXIT
  apt-get install --yes --no-install-recommends "$work"/source/dist/*.deb
  # Each library that the program names must come from a package that it depends on.
  local depends library owner
  depends=$(dpkg-query --show --showformat=' ${Depends} ' understudy)
  for library in $(objdump -p /usr/bin/understudy | awk '$1 == "NEEDED" { print $2 }'); do
    owner=$(dpkg --search "*/$(uname -m)-linux-gnu/$library" | cut -d: -f1 | sort -u)
    grep -q " ${owner}[ ,]" <<<"$depends" || { echo "$library is not among:$depends" >&2; exit 1; }
  done
  dpkg-deb --fsys-tarfile source/dist/understudy_*.deb |
    tar -xO ./usr/share/man/man1/understudy.1.gz | man -l - | grep -- --foot-ik
  ls /usr/share/bash-completion/completions/understudy /usr/share/zsh/vendor-completions/_understudy
  /usr/bin/understudy retarget samples/runner.glb --to samples/gardener.glb -o deb.glb
  /usr/bin/understudy check deb.glb --source samples/runner.glb
  passed+=(deb)

  build_example find-package
  grep '^understudy_DIR:PATH=/usr/lib' find-package/CMakeCache.txt
  dpkg --purge understudy libunderstudy-dev
  trap - EXIT
}

# By way of the source archive, and with the system's libraries copied in.
try_wheel() {
  rm -rf wheels
  "$python" -m build --no-isolation --outdir wheels/plain source
  PATH=$(dirname "$python"):$PATH "$python" -m auditwheel repair --wheel-dir wheels wheels/plain/*.whl
  in_fresh_python wheel "$work"/wheels/*.whl
}

for part in "$@"; do
  case $part in
    deb) try_deb ;;
    wheel) try_wheel ;;
    pip-git) in_fresh_python pip-git "git+file://$work/source@$commit" ;;
    fetch-content)
      build_example fetch-content -DUNDERSTUDY_GIT="file://$work/source" -DUNDERSTUDY_TAG="$commit" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON
      ;;
    *)
      echo "There is no part '$part'." >&2
      exit 2
      ;;
  esac
done
echo "These did the main job, with one result: ${passed[*]}"
