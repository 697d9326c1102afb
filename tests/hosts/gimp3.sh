#!/usr/bin/env bash
# Installs a finished build's download into an empty home on Debian 13, where the checkout can't be
# seen, and drives GIMP 3 there, in German. Prints TAP. It needs root; see in-debian13.sh.
#
#   tests/hosts/gimp3.sh [--from-source]
#
# GEGL_GPU_BUILD_DIR names the build, as for ./dev. With --from-source, a copy of the checkout is
# built and installed there instead.
set -euo pipefail
hosts=$(cd "$(dirname "$0")" && pwd)
build=${GEGL_GPU_BUILD_DIR:-$hosts/../../build}
# shellcheck source=tests/hosts/empty-home.sh
source "$hosts/empty-home.sh"

if [[ ${1:-} != --inside ]]; then
  if [[ ${1:-} == --from-source ]]; then
    mkdir "$work/source"
    git -C "$hosts/../.." ls-files -z --cached --others --exclude-standard |
      tar -C "$hosts/../.." --null --files-from=- --ignore-failed-read -c | tar -C "$work/source" -x
  else
    unpack_download "$build"
  fi
  cp -r "$hosts" "$work/hosts"
  cd "$work"
  "$hosts/in-debian13.sh" HOME="$HOME" hosts/gimp3.sh --inside "$download"
  exit
fi

install_from_source() {
  meson setup -Dwerror=true -Dapply=disabled -Doptimization=0 -Ddebug=false source/build source &&
    source/dev install && install -D source/data/user-install "$download/install.sh" && rm -r source
}

uninstalls() {
  run_installer uninstall && ! gegl --exists ocl:gpu-min && [[ -z $(our_files) ]]
}

download=$2
if [[ -d source ]]; then
  check "./dev install builds against this GEGL" install_from_source
else
  check "the download installs with no compiler" run_installer
fi
check "gegl runs a filter" gegl_filters
check "the command runs" "$HOME/.local/bin/gegl-gpu" check
make_german_locale

# GIMP's own exit status says nothing of the script's, so the script's verdict comes by a file.
# Without its cache, malloc soon notices a write to freed memory.
LC_ALL=de_DE.UTF-8 MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 timeout 600 \
  gimp-console -i -d --quit --batch-interpreter=python-fu-eval -b "
import sys
sys.path.insert(0, '$hosts')
import gimp3_test
open('$work/status', 'w').write(str(gimp3_test.main()))" </dev/null 2>&1 | tee "$work/gimp.log" |
  awk -v count="$count" '/^(not )?ok / { sub(/[0-9]+/, ++count) } !/^1\.\./'
count=$((count + $(grep -cE '^(not )?ok ' "$work/gimp.log")))

check "uninstalling leaves nothing" uninstalls
finish && ! grep -E 'gegl-gpu-(WARNING|CRITICAL)|Ggpu' "$work/gimp.log" &&
  [[ $(<"$work/status") == 0 ]]
