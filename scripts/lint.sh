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

# The web code's tools serve the JavaScript and TypeScript elsewhere too.
others=(bench/peers bindings/js examples/three)
tools=$PWD/$web/node_modules/.bin
prettier_on_others() { files "${others[@]/%//*.mjs}" 'bindings/js/*.ts' ':!*/settings.ts' | xargs "$tools/prettier" --log-level=warn --print-width=100 "$1"; }
eslint_in() (cd "$1" && "$tools/eslint" --config "../../$web/eslint.config.mjs" .)

case "${1:-}" in
  format)
    files '*.cpp' '*.h' | xargs clang-format-19 -i
    files '*.py' '*.pyi' | xargs ruff check --quiet --select I --fix
    files '*.py' '*.pyi' | xargs ruff format --quiet
    [ -d "$web/node_modules" ] || exit 0
    npm --prefix "$web" run --silent format
    prettier_on_others --write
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
    "$tools/tsc" -p bindings/js --noEmit || failed+=" tsc"
    for folder in "${others[@]}"; do eslint_in "$folder" || failed+=" eslint"; done
    prettier_on_others --check || failed+=" prettier"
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
