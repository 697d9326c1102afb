#!/usr/bin/env bash
# Makes the download for Windows, and tests it under Wine in a Debian 13 system. Prints TAP.
# Arguments name the groups of windows/under-wine.sh to run, in place of all.
set -euo pipefail
cd "$(dirname "$0")/../.."
source data/package/windows/common.sh

./dev packages ci >&2
zip=$(data/package/windows.sh "$build/packages")
in_debian13 --with mesa-opencl-icd,unzip,wine,wine64 HOME="$HOME" tests/platforms/windows/under-wine.sh "$zip" "$@"
