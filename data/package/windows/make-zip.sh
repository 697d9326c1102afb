#!/usr/bin/env bash
# On Debian 13, after dependencies.sh: builds for Windows, makes the zip, and prints its path.
#
#   data/package/windows/make-zip.sh OUTPUT_FOLDER
set -euo pipefail
shopt -s nullglob
source data/package/windows/common.sh

here=data/package/windows
library=core/api/libgegl-gpu-0.dll

# Takes a program and its new place.
put_stripped() {
  mkdir -p "$(dirname "$2")"
  "$triplet-strip" --strip-unneeded -o "$2" "$1"
}

# cmd misreads a script whose lines end as on Unix.
put_text() {
  sed 's/$/\r/' "$1" >"$2"
}

{
  [[ -f $build/build.ninja ]] ||
    cross_setup "$build" -Dwerror=true -Ddebug=false -Dc_args="-isystem $prefix/include"
  ninja -C "$build" -j"$(nproc)" user-files "$library"
} >&2

version=$(meson introspect --projectinfo "$build" |
  python3 -c 'import json, sys; print(json.load(sys.stdin)["version"])')
name=gegl-gpu-$version-windows-x86_64
zip=$1/$name.zip
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
folder=$work/$name
own=$folder/gegl-gpu

"$triplet-gcc" -std=c11 -O2 -Wall -Wextra -Werror -static -o "$work/launcher.exe" $here/launcher.c
put_stripped "$work/launcher.exe" "$own/bin/gegl-gpu.exe"
put_stripped "$build/core/cli/gegl-gpu.exe" "$own/libexec/gegl-gpu.exe"
put_stripped "$build/operations/gegl-gpu.dll" "$folder/gegl-0.4/plug-ins/gegl-gpu.dll"
put_stripped "$build/$library" "$folder/library/${library##*/}"
cp "$build/core/api/libgegl-gpu.dll.a" core/api/gegl-gpu.h data/c-example/outline.c "$folder/library"

for file in "$build"/po/*/LC_MESSAGES/gegl-gpu.mo; do
  install -D -m 644 "$file" "$own/locale/${file#"$build"/po/}"
done
install -D -m 644 -t "$own/example-kernels" data/kernels/*.{cl,h}
install -D -m 644 -t "$own/examples" data/examples/*

put_text $here/install.cmd "$folder/install.cmd"
put_text $here/uninstall.cmd "$folder/uninstall.cmd"
put_text $here/readme.txt "$folder/README.txt"
put_text COPYING "$folder/COPYING.txt"
put_text COPYING.LESSER "$folder/COPYING.LESSER.txt"
put_text /usr/share/doc/mingw-w64-common/copyright "$folder/COPYING.MinGW-w64.txt"

rm -f "$zip"
(cd "$work" && zip --quiet --recurse-paths -X -9 "$zip" "$name")
echo "$zip"
