#!/usr/bin/env bash
# Puts Debian's sources of the libraries into build/sources, for the builds that have no system to
# take them from. apt checks their signatures, and the system's own lists stay as they are.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/debian.sh
folder=$PWD/build/sources
work=$folder.part
mirror=$(debian_mirror)

fetch() (
  release=$1
  shift
  mkdir -p "$work"/apt/{lists/partial,cache}
  cd "$work/apt"
  echo "deb-src ${mirror:?} $release main" >sources.list
  apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" source --download-only --only-source "$@" >/dev/null
  for package in "$@"; do
    dpkg-source -q --no-check --no-copy --extract "$package"_*.dsc "../$package" >/dev/null 2>&1
    cp "../$package/debian/copyright" "../licences/$package.txt"
  done
  rm -rf "$work/apt"
)

rm -rf "$work"
mkdir -p "$work"/{include,licences}
fetch bookworm cpp-httplib draco fmtlib googletest libb64 libdeflate libwebp libzip meshoptimizer oscpack \
  xxhash
fetch trixie rapidcheck zlib
# oscpack takes long for 32 bits on all but x86-64, and for 64 bits there, which Windows and ARM64 are not.
sed -i 's/defined(__x86_64__)/1/; s/ long \(u\?int64;\)/ long long \1/; s/long long long/long long/' "$work"/oscpack/osc/*.{h,cpp}

# What is headers alone comes from the packages that the usual build takes too.
cp -rL /usr/include/{asio,CLI,fast_float,glm,hwy,nlohmann,stb/*,utf8cpp/*} "$work/include"
for package in libasio libcli11 libfast-float libglm libhwy nlohmann-json3 libstb libutfcpp; do
  cp "/usr/share/doc/$package-dev/copyright" "$work/licences/$package.txt"
done
cp /usr/share/common-licenses/Apache-2.0 "$work/licences/Apache-2.0.txt"

rm -rf "$folder"
mv "$work" "$folder"
