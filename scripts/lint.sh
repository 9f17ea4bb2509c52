#!/usr/bin/env bash
# lint.sh format               rewrites C++, Python and the web code in the project's layout
# lint.sh check [ARGUMENT...]  runs every linter; the arguments narrow clang-tidy: see tidy.py
set -euo pipefail
cd "$(dirname "$0")/.."
# Debian's own linters come first: other versions lay code out differently.
PATH="/usr/bin:$PWD/build/linters/bin:$PATH"
web=apps/studio/web

# The project's files that match the patterns, committed or not.
files() {
  git ls-files --cached --others --exclude-standard -- "$@" |
    while read -r file; do [ ! -f "$file" ] || echo "$file"; done
}

# Runs one of the web code's tools on the scripts in bench/peers.
on_peers() { (cd bench/peers && "../../$web/node_modules/.bin/$1" "${@:2}" ./*.mjs); }

case "${1:-}" in
  format)
    files '*.cpp' '*.h' | xargs clang-format-19 -i
    files '*.py' '*.pyi' | xargs ruff check --quiet --select I --fix
    files '*.py' '*.pyi' | xargs ruff format --quiet
    [ -d "$web/node_modules" ] || exit 0
    npm --prefix "$web" run --silent format
    on_peers prettier --log-level=warn --print-width=100 --write
    ;;
  check)
    failed=
    files '*.cpp' '*.h' | xargs clang-format-19 --dry-run --Werror || failed+=" clang-format"
    files '*.py' '*.pyi' | xargs ruff check --quiet || failed+=" ruff-check"
    files '*.py' '*.pyi' | xargs ruff format --quiet --diff || failed+=" ruff-format"
    files '*.py' ':!tests/' | xargs mypy || failed+=" mypy"
    files '*.sh' .ci/run | xargs shellcheck || failed+=" shellcheck"
    files '.github/workflows/*.yml' | xargs actionlint || failed+=" actionlint"
    npm --prefix "$web" run --silent lint || failed+=" web"
    on_peers eslint --config "../../$web/eslint.config.mjs" || failed+=" eslint"
    on_peers prettier --log-level=warn --print-width=100 --check || failed+=" prettier"
    scripts/tidy.py --jobs "${JOBS:-2}" "${@:2}" || failed+=" clang-tidy"
    if [ -n "$failed" ]; then
      echo "Failed:$failed. 'make format' mends the layout." >&2
      exit 1
    fi
    ;;
  *)
    echo "usage: lint.sh format | check [ARGUMENT...]" >&2
    exit 2
    ;;
esac
