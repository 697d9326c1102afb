#!/usr/bin/env bash
# Runs the case table on Mesa's Rusticl, with llvmpipe as its device, on Debian 13. Prints TAP. It
# needs root; see tests/hosts/in-debian13.sh.
#
#   tests/platforms/rusticl.sh [--sample | ROW...]
#
# GEGL_GPU_BUILD_DIR names a finished build, as for ./dev.
set -euo pipefail
cd "$(dirname "$0")/../.."

build=$(realpath "${GEGL_GPU_BUILD_DIR:-build}")
cache=${GEGL_GPU_PLATFORMS_CACHE:-/var/tmp/gegl-gpu-platforms}/rusticl

# RGBA in u8 and in float: each further format costs as many programs again.
looks=0,5
if [[ ${1:-} == --sample ]]; then
  looks=0
  set -- min/3x3 median/default boxblur/19x5 filter2d/7x7 unsharp/default
fi
rows=()
for row; do
  rows+=(-p "/$row")
done

./dev packages ci
mkdir -p "$cache"
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# Rusticl has doubles only on request, and a few rows need them. GLib prints a plan for each -p.
tests/hosts/in-debian13.sh --with mesa-opencl-icd --mount "$build" --mount "$cache" \
  OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe RUSTICL_FEATURES=fp64 \
  GEGL_PATH="$build/operations:$(pkg-config --variable=pluginsdir gegl-0.4)" \
  XDG_CACHE_HOME="$cache" GEGL_GPU_DEVICE=opencl GEGL_GPU_TEST_LOOKS="$looks" \
  "$build/tests/cases/cases" --tap --keep-going "${rows[@]}" | tee "$log" |
  awk '/^1\.\./ { plan = $0; next } { print; fflush() } END { print plan }'

# The table has checked that OpenCL made each request, and named each device that did.
if [[ $(sed -n 's/^# device: \([^ ]*\).*/\1/p' "$log") != llvmpipe ]]; then
  echo "Bail out! The device was not llvmpipe."
  exit 1
fi
