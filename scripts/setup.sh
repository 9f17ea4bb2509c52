#!/usr/bin/env bash
# Installs what is missing of the named groups: build, studio, browser, develop, readers, engines, peers, sanitize, lint,
# pack, cross, web, wine, arm, firefox.
set -euo pipefail
cd "$(dirname "$0")/.."

have() { command -v "$1" >/dev/null; }

missing_of_node() {
  have node || echo nodejs
  have npm || echo npm ca-certificates
}

packages_of() {
  case "$1" in
    build)
      echo make cmake ninja-build g++ ccache pkg-config libglm-dev libcli11-dev libfmt-dev \
        nlohmann-json3-dev libdeflate-dev libfast-float-dev libmeshoptimizer-dev libdraco-dev \
        libwebp-dev libstb-dev libhwy-dev libb64-dev libutfcpp-dev libxxhash-dev libzip-dev \
        liboscpack-dev libasio-dev
      ;;
    studio) echo libcpp-httplib-dev "$(missing_of_node)" ;;
    browser) have chromium || echo chromium ;;
    develop) echo libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev pybind11-dev python3-dev ;;
    readers)
      echo blender python3-numpy python3-pytest python3-distributed mypy parallel groff-base \
        "$(missing_of_node)"
      ;;
    engines) echo mmdebstrap debian-archive-keyring ;;
    peers) echo assimp-utils python3 "$(missing_of_node)" ;;
    sanitize) echo clang-19 libclang-rt-19-dev ;;
    lint) echo git clang-format-19 clang-tidy-19 mypy python3-numpy shellcheck ;;
    pack) echo dpkg-dev file ;;
    cross | web) echo dpkg-dev xz-utils debian-archive-keyring python3 ;;
    wine) echo wine wine64 ;;
    arm) echo qemu-user mmdebstrap debian-archive-keyring ;;
    firefox) echo firefox-esr xvfb xauth libegl1 libgl1-mesa-dri libpci3 ;;
    *)
      echo "setup.sh: there is no group '$1'" >&2
      return 2
      ;;
  esac
}

is_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

is_installed() { dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null; }

install_packages() {
  local missing=() as_root=() package
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! is_debian_12; then
    echo "This is not Debian 12, so nothing is installed for you. The next steps need what Debian"
    echo "calls: ${missing[*]}"
    return 0
  fi
  echo "Installing missing packages: ${missing[*]}"
  if [ "$(id -u)" -ne 0 ]; then
    if ! have sudo; then
      echo "That takes root, and there is no sudo. As root, run:" >&2
      echo "  apt-get update && apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}"
}

install_readers() {
  [ package-lock.json -nt node_modules/.package-lock.json ] || return 0
  echo "Installing FBX2glTF, the glTF validator and three.js into node_modules"
  npm ci --ignore-scripts --no-audit --no-fund
  chmod +x node_modules/fbx2gltf/bin/*/FBX2glTF
}

install_from_npm() {
  local folder=$1 what=$2
  [ "$folder/package-lock.json" -nt "$folder/node_modules/.package-lock.json" ] || return 0
  echo "Installing $what into $folder/node_modules"
  npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund
}

install_from_conda() {
  local folder=$1
  shift
  if ! have micromamba; then
    echo "Debian 12 lacks $*. Install micromamba, which fetches that from conda-forge." >&2
    return 1
  fi
  echo "Installing $* into $folder"
  micromamba create --yes --quiet --prefix "$PWD/$folder" --channel conda-forge "$@"
}

install_linters() {
  if have ruff && have actionlint; then return 0; fi
  [ -x build/linters/bin/ruff ] || install_from_conda build/linters 'ruff=0.16' 'actionlint=1.7'
}

wanted=
for group in "$@"; do wanted+=" $(packages_of "$group")"; done
# shellcheck disable=SC2086 # A list of words.
install_packages $wanted
case " $* " in *" readers "*) install_readers ;; esac
case " $* " in *" engines "*) [ -e build/engines/bin/godot ] || scripts/unpack_engines.sh ;; esac
case " $* " in *" peers "*) install_from_npm bench/peers "Babylon.js and three.js" ;; esac
case " $* " in *" studio "*) install_from_npm apps/studio/web "the studio's packages" ;; esac
case " $* " in *" lint "*) install_linters ;; esac
case " $* " in *" cross "*) [ -e build/zig/bin/zig ] || install_from_conda build/zig 'zig=0.15' ;; esac
case " $* " in *" web "*) [ -e build/emscripten/bin/emcc ] || install_from_conda build/emscripten 'emscripten=4.0' ;; esac
case " $* " in *" cross "* | *" web "*) [ build/sources -nt scripts/fetch_sources.sh ] || scripts/fetch_sources.sh ;; esac
case " $* " in *" arm "*) [ -e build/systems/centos7 ] || scripts/unpack_systems.sh ;; esac
