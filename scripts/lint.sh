#!/usr/bin/env bash
# lint.sh format            rewrites C++ and Python in the project's layout
# lint.sh check [REVISION]  runs every linter; clang-tidy only on what changed since REVISION
set -euo pipefail
cd "$(dirname "$0")/.."
PATH="$PATH:$PWD/build/ruff/bin"

existing() { while read -r file; do [ ! -f "$file" ] || echo "$file"; done; }

# The project's files that match the patterns, committed or not.
files() { git ls-files --cached --others --exclude-standard -- "$@" | existing; }

# The sources that changed, and those that include a changed header directly.
changed_sources() {
  local file
  {
    git diff --name-only "$1" -- '*.cpp' '*.h'
    git ls-files --others --exclude-standard -- '*.cpp' '*.h'
  } | existing | while read -r file; do
    case "$file" in
      *.cpp) echo "$file" ;;
      *) git grep --untracked -lF "$(basename "$(dirname "$file")")/${file##*/}\"" -- '*.cpp' || true ;;
    esac
  done | sort -u
}

tidy() {
  if [ -n "$1" ]; then changed_sources "$1"; else files '*.cpp'; fi |
    xargs -r -n 1 -P "${JOBS:-2}" clang-tidy-19 -p build --quiet --extra-arg=-fno-caret-diagnostics
}

case "${1:-}" in
  format)
    files '*.cpp' '*.h' | xargs clang-format-19 -i
    ruff check --quiet --select I --fix
    files '*.py' | xargs ruff format --quiet
    ;;
  check)
    failed=
    files '*.cpp' '*.h' | xargs clang-format-19 --dry-run --Werror || failed+=" clang-format"
    ruff check || failed+=" ruff-check"
    files '*.py' | xargs ruff format --check || failed+=" ruff-format"
    files '*.py' ':!tests/' | xargs mypy || failed+=" mypy"
    files '*.sh' .ci/run | xargs shellcheck || failed+=" shellcheck"
    tidy "${2:-}" || failed+=" clang-tidy"
    if [ -n "$failed" ]; then
      echo "Failed:$failed. 'make format' mends the layout." >&2
      exit 1
    fi
    ;;
  *)
    echo "usage: lint.sh format | check [REVISION]" >&2
    exit 2
    ;;
esac
