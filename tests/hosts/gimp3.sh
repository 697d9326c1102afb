#!/usr/bin/env bash
# Builds a copy of the checkout on Debian 13, installs it into an empty home, deletes the copy, and
# drives GIMP 3 there, in German. Prints TAP. It needs root; see in-debian13.sh.
set -euo pipefail
hosts=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/hosts/empty-home.sh
source "$hosts/empty-home.sh"

if [[ ${1:-} != --inside ]]; then
  mkdir "$work/source"
  git -C "$hosts/../.." ls-files -z --cached --others --exclude-standard |
    tar -C "$hosts/../.." --null --files-from=- --ignore-failed-read -c | tar -C "$work/source" -x
  cp -r "$hosts" "$work/hosts"
  cd "$work"
  "$hosts/in-debian13.sh" HOME="$HOME" hosts/gimp3.sh --inside
  exit
fi

quietly meson setup -Dapply=disabled -Doptimization=0 -Ddebug=false source/build source
quietly source/dev install
rm -r source
make_german_locale

# GIMP's own exit status says nothing of the script's, so the script's verdict comes by a file.
# Without its cache, malloc soon notices a write to freed memory.
LC_ALL=de_DE.UTF-8 MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 timeout 600 \
  gimp-console -i -d --quit --batch-interpreter=python-fu-eval -b "
import sys
sys.path.insert(0, '$hosts')
import gimp3_test
open('$work/status', 'w').write(str(gimp3_test.main()))" </dev/null 2>&1 | tee "$work/log"
! grep -E 'gegl-gpu-(WARNING|CRITICAL)|Ggpu' "$work/log" && [[ $(<"$work/status") == 0 ]]
