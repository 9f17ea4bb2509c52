# shellcheck shell=bash
# For the scripts that take files from Debian without installing them.

# The mirror that this system uses.
debian_mirror() {
  # shellcheck disable=SC2016 # apt fills that field in.
  apt-get indextargets --no-release-info --format '$(REPO_URI)' \
    'Release: bookworm' 'Identifier: Packages' | sort -u | tail -1
}

# unpack_debian RELEASE FOLDER OPTION...: by mmdebstrap, with this system's settings for the mirror.
unpack_debian() {
  local release=$1 target=$2 mirror settings
  shift 2
  mirror=$(debian_mirror)
  settings=$(dirname "$target")/apt.conf
  apt-config dump --no-empty Acquire >"$settings"
  mmdebstrap --quiet --mode=chrootless --variant=extract --aptopt="$settings" "$@" \
    "$release" "$target" "${mirror:?}"
}
