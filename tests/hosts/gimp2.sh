#!/usr/bin/env bash
# Installs a build's download into an empty home, and drives GIMP 2.10 there, in German. Prints TAP.
#
#   tests/hosts/gimp2.sh BUILD_DIR
set -euo pipefail
hosts=$(dirname "$0")
# shellcheck source=tests/hosts/empty-home.sh
source "$hosts/empty-home.sh"

unpack_download "$1"
quietly run_installer
make_german_locale
LC_ALL=de_DE.UTF-8 GEGL_GPU_DEVICE=auto python3 "$hosts/gimp2_test.py"
