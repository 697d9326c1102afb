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

sample=(min/3x3 median/default boxblur/19x5 filter2d/7x7 unsharp/default)

# Takes the numbers of looks, a vendor for the test layer to pose as or nothing, and any rows.
# Rusticl has doubles only on request, and a few rows need them.
run_cases() {
  local row rows=()
  for row in "${@:3}"; do
    rows+=(-p "/$row")
  done
  tests/hosts/in-debian13.sh --with mesa-opencl-icd --mount "$build" --mount "$cache" \
    OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe RUSTICL_FEATURES=fp64 \
    GEGL_PATH="$build/operations:$(pkg-config --variable=pluginsdir gegl-0.4)" \
    XDG_CACHE_HOME="$cache" GEGL_GPU_DEVICE=opencl GEGL_GPU_TEST_LOOKS="$1" \
    GEGL_GPU_TEST_LAYER="$2" GEGL_GPU_OPENCL_LIBRARY="${2:+$build/tests/faults/opencl-layer.so}" \
    "$build/tests/cases/cases" --tap --keep-going "${rows[@]}"
}

# Looks 0 and 5 are RGBA in u8 and in float. Each further one costs as many programs again. Rusticl
# also drives Intel's GPUs, and must then take what is written for Intel's own compiler.
run_all() {
  case ${1:-} in
    --sample) run_cases 0 '' "${sample[@]}" ;;
    '') run_cases 0,5 '' && run_cases 0 intel "${sample[@]}" ;;
    *) run_cases 0,5 '' "$@" ;;
  esac
}

./dev packages ci
mkdir -p "$cache"

# The table checks that OpenCL made each request, and names each device that did.
run_all "$@" | awk '
  /^(1\.\.|TAP version)/ { next }
  /^(not )?ok / { sub(/[0-9]+/, ++count) }
  /^# device: / { if ($3 == "llvmpipe") right = 1; else wrong = 1 }
  { print; fflush() }
  END {
    print (right && !wrong ? "ok" : "not ok"), ++count, "- the device was llvmpipe"
    print "1.." count
    exit wrong || !right
  }'
