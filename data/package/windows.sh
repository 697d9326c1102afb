#!/usr/bin/env bash
# Cross-builds the download for Windows, and prints its path. It needs root, for a Debian 13 system.
#
#   data/package/windows.sh OUTPUT_FOLDER
set -euo pipefail

mkdir -p "${1:?usage: data/package/windows.sh OUTPUT_FOLDER}"
output=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source data/package/windows/common.sh

in_debian13 data/package/windows/dependencies.sh
in_debian13 --mount "$output" data/package/windows/make-zip.sh "$output"
