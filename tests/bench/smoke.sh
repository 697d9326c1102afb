#!/bin/sh
# Runs each kind of table of the benchmark on a tiny image, and shows that its check can fail.
# Usage: smoke.sh FOLDER_OF_THE_BENCHMARK
set -eu
bench=$1/gegl-gpu-bench
measure=$1/gegl-gpu-measure
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT

expect() {
  grep -Eq "$1" "$2" || { echo "no \"$1\" in:" && cat "$2" && exit 1; }
}

run() {
  "$bench" --size 70x50 --runs 1 --subjects ours,native,stock,floor --out "$out" "$@"
}

run --device native --rows box-7 --formats u8 \
  --sections whole,hosts,radius,chain,small,slider,first-use,huge,native,process-full
tables=$(grep -c '^## ' "$out/results.md")
lines=$(grep -Ec '^\| box-7 +\|( u8 +\|)? [0-9]' "$out/results.md")
[ "$tables $lines" = "10 10" ]
expect '<circle' "$out/chart.svg"

run --device native --sections whole --formats u8,half,grey-u16 \
  --rows laplacian,sobel,conv-5,conv-33,disc-3,median-3,gauss-2,top-hat-2,disc-median-3

run --device native --sections native-blurs --rows gauss-2,log-2
[ "$(grep -Ec '^\| (gauss|log)-2 .*[0-9]× ' "$out/results.md")" = 2 ]

run --device native --sections long-chains,baseline-whole,baseline-native --rows gauss-1 \
  --formats u8 --baseline "${GEGL_PATH%%:*}"
[ "$(grep -Ec '^\| gauss-1 .*[0-9]× ' "$out/results.md")" = 5 ]

run --device native --sections photo-whole,photo-native

run --device native --sections painting,waiting,keeping,baseline-hosts --rows min-2 --formats u8 \
  --baseline "${GEGL_PATH%%:*}"
[ "$(grep -Ec '^\| (min-2|gpu-min radius=2) +\| u8 +\| [0-9]' "$out/results.md")" = 6 ]

if [ -e "$1/../../core/cli/gegl-gpu-apply" ]; then
  PATH=$1/../../core/cli:$PATH
  run --sections apply --subjects ours
  [ "$(grep -Ec 's +\| [0-9]' "$out/results.md")" = 3 ]
fi

run --device opencl --sections kernels --rows min-1 --formats u8
expect 'backend=opencl.*kernels=[0-9]' "$out/results.tsv"

# A window of one pixel is the identity, which a blur is not.
printf '\0\0\0\0\0\0\360\77' >"$out/window"
printf '%s\t' 'format=RGBA float' width=9 height=9 host=blit runs=1 chain=gpu-boxblur \
  reduce=min side=1 light=stored alpha=separate "window=$out/window" |
  GEGL_GPU_DEVICE=native "$measure" >"$out/answer"
expect 'error=wrong result' "$out/answer"

if GEGL_PATH=${GEGL_PATH%%:*} "$measure" </dev/null 2>"$out/answer"; then exit 1; fi
expect "GEGL's own modules" "$out/answer"
