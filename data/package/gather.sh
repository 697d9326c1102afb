#!/usr/bin/env bash
# Gathers what a Linux user gets of a finished build, with the installer, in a new folder.
#
#   data/package/gather.sh BUILD_DIR FOLDER
set -euo pipefail
shopt -s nullglob

data=$(dirname "${BASH_SOURCE[0]}")/..
build=$1
folder=$2
share=$folder/share

mkdir -p "$share/gegl-gpu/locale"
install -m 755 "$data/user-install" "$folder/install.sh"
install -m 644 "$data/package/linux-readme.txt" "$folder/README.txt"
install -m 644 "$data"/../COPYING{,.LESSER} "$folder"

install -D -m 755 -t "$share/gegl-0.4/plug-ins" "$build/operations/gegl-gpu.so"
install -D -m 755 -t "$folder/bin" "$build/core/cli/gegl-gpu"
if [[ -f $build/core/cli/gegl-gpu-apply ]]; then
  install -m 755 "$build/core/cli/gegl-gpu-apply" "$folder/bin"
fi
if [[ -f $build/operations/gimp-2.10/gegl-gpu ]]; then
  install -D -m 755 -t "$folder/gimp-2.10" "$build/operations/gimp-2.10/gegl-gpu"
fi

for file in "$build"/po/*/LC_MESSAGES/gegl-gpu.mo; do
  install -D -m 644 "$file" "$share/gegl-gpu/locale/${file#"$build"/po/}"
done
install -D -m 644 -t "$share/gegl-gpu/example-kernels" "$data"/kernels/*.{cl,h}
install -D -m 644 -t "$share/gegl-gpu/examples" "$data"/examples/*
install -D -m 644 -t "$share/metainfo" "$data"/*.metainfo.xml
install -D -m 644 -t "$share/man/man1" "$data/gegl-gpu.1"
install -D -m 644 "$data/completion.bash" "$share/bash-completion/completions/gegl-gpu"
