#!/usr/bin/env bash
# Compiles the programs that AMD's and Intel's GPUs would be given with those vendors' compilers,
# and fails if a kernel keeps an array in scratch memory, or spills more than offline.py allows.
# Then runs what differs for those vendors on PoCL. Prints TAP.
#
#   tests/platforms/offline.sh [KERNEL...]    only compile, and only the programs with those kernels
#
# GEGL_GPU_BUILD_DIR names a finished build, as for ./dev.
set -euo pipefail
cd "$(dirname "$0")/../.."

build=$(realpath "${GEGL_GPU_BUILD_DIR:-build}")
cache=${GEGL_GPU_PLATFORMS_CACHE:-/var/tmp/gegl-gpu-platforms}/offline

# The rows that reach what depends on the vendor, in kernels/ and core/cl/primitives/.
amd_rows=(gaussian/5x5 guided/3x3 filter2d/7x7 filter2d/fft-small lensblur/large-lights)
intel_rows=(min/3x3 min/default min/7x7 min/19x7 median/7x7 boxblur/161x161 gaussian/wide
  gaussian/sigma-31 sobel/default sobel/ksize-5 filter2d/5x5 unsharp/default unsharp/sigma-12)

./dev packages opencl offline
tools=$cache/$(dpkg-query -W clang-19 rocm-device-libs libigc1 | cksum | cut -d' ' -f1)

# It is only unpacked: installed, its package would add an OpenCL driver to this system.
unpack_ocloc() (
  mkdir -p "$tools/reports"
  cd "$tools"
  # One dead source fails the update, but the others may well have the package.
  apt-get -qq update || true
  apt-get -qq -o APT::Sandbox::User=root download intel-opencl-icd
  dpkg-deb --extract intel-opencl-icd_*.deb ocloc.new
  rm intel-opencl-icd_*.deb
  mv ocloc.new ocloc
)

# Takes a vendor and the table's arguments. The looks are RGBA in u8 and in float.
run_cases() {
  GEGL_PATH=$build/operations:$(pkg-config --variable=pluginsdir gegl-0.4) \
  XDG_CACHE_HOME=$cache GEGL_GPU_DEVICE=opencl GEGL_GPU_TEST_LOOKS=0,5 GEGL_GPU_TEST_LAYER=$1 \
  GEGL_GPU_OPENCL_LIBRARY=$build/tests/faults/opencl-layer.so "$build/tests/cases/cases" "${@:2}"
}

# Takes a name and a command, and prints a line of TAP.
check() {
  local output
  if output=$("${@:2}" 2>&1); then
    echo "ok - $1"
  else
    echo "not ok - $1"
    echo "# ${output//$'\n'/$'\n'# }"
  fi
}

record() {
  local file
  rm -rf "${cache:?}/$1"
  mkdir "$cache/$1"
  GEGL_GPU_TEST_RECORD=$cache/$1 run_cases "$1" --quiet || return
  for file in kernels/*.cl; do
    grep -qF "\"${file#*/}\"" "$cache/$1"/*.cl || ! echo "No row reaches $file." || return
  done
}

# Takes a vendor, its GPU, and any kernels.
compile() {
  PATH=$tools/ocloc/usr/bin:$PATH LD_LIBRARY_PATH=$tools/ocloc/usr/lib/x86_64-linux-gnu \
    python3 tests/platforms/offline.py "$2" "$cache/$1" "$tools/reports" "${@:3}" ||
    echo "not ok - $2"
}

# Takes a vendor and rows.
compare() {
  local row
  for row in "${@:2}"; do
    check "$1: $row is right on PoCL" row_is_right "$1" "$row"
  done
}

row_is_right() {
  POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable run_cases "$1" --tap -p "/$2" |
    awk '{ print } /^ok / { found = 1 } END { exit !found }'
}

[[ -d $tools/ocloc ]] || unpack_ocloc >&2
{
  check "amd: the table launches every file of kernels" record amd
  check "intel: the table launches every file of kernels" record intel
  compile amd gfx1030 "$@"
  compile intel tgllp "$@"
  compile intel dg2 "$@"
  [[ $# -gt 0 ]] || compare amd "${amd_rows[@]}"
  [[ $# -gt 0 ]] || compare intel "${intel_rows[@]}"
} | awk '/^(not )?ok / { sub(/ok/, "ok " ++count) } /^not ok / { failed = 1 } { print; fflush() }
  END { print "1.." count; exit failed }'
