#!/bin/sh
# Runs one fuzzer from its seeds, and prints a line if it finds nothing or its log if it does.
# Usage: fuzz.sh FOLDER TARGET runs|seconds COUNT
set -eu
fuzzer=$1/$2-fuzzer work=$1/$2 count=$4
seeds=$(LC_ALL=C ls -d "$work"/seeds/* | paste -sd , -)

if [ "$3" = runs ]; then
    # Only which edges an input reaches may steer the run: how often it does, and what it compares, vary with
    # addresses and with the order of Lua's tables.
    set -- -seed=1 -runs="$count" -use_counters=0 -use_cmp=0 -use_memmem=0 -entropic=0 -timeout=600
else
    mkdir -p "$work/corpus"
    set -- -max_total_time="$count" -timeout=60 "$work/corpus"
fi

if UBSAN_OPTIONS=print_stacktrace=1 "$fuzzer" -seed_inputs="$seeds" -artifact_prefix="$work/" -reload=0 \
    -len_control=0 -detect_leaks=0 -rss_limit_mb=4096 -report_slow_units=600 "$@" > "$work/log" 2>&1; then
    echo "$fuzzer: $(sed -n 's/^#\([0-9]*\).DONE *cov: \([0-9]*\).*/\1 inputs reached \2 edges/p' "$work/log"), and none failed"
else
    grep -v '^#[0-9]' "$work/log"
    exit 1
fi
