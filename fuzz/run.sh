#!/usr/bin/env bash
# run.sh SECONDS [TARGET...]  fuzzes each target, or all, in turn; `make fuzz` builds and calls this.
# A target keeps its inputs, log and findings in $WORK/TARGET, and goes on from there the next time.
set -euo pipefail
cd "$(dirname "$0")/.."
fuzzer=${FUZZER:-build/fuzz/bin/understudy-fuzz}
seconds=$1
shift
[ $# -gt 0 ] || mapfile -t all < <("$fuzzer")
TIMEFORMAT='%0R s of wall time, %0U + %0S s of CPU time'
status=0
for target in "$@" "${all[@]}"; do
  folder=${WORK:-build/fuzz/work}/$target
  mkdir -p "$folder/inputs"
  echo "$target:"
  time "$fuzzer" "--target=$target" "--folder=$folder" "$folder/inputs" \
    "-max_total_time=$seconds" "-artifact_prefix=$folder/" -max_len=32768 "-timeout=${TIMEOUT:-10}" \
    -rss_limit_mb=2048 -print_final_stats=1 2>"$folder/log" || status=1
  grep -E 'SUMMARY|Test unit written|number_of_executed_units' "$folder/log"
done
exit $status
