#!/usr/bin/env bash
# Makes the download for Linux of a finished build, and prints its path.
#
#   data/package/linux.sh BUILD_DIR OUTPUT_FOLDER
set -euo pipefail
shopt -s nullglob
umask 022

build=$1
output=$2
version=$("$build/core/cli/gegl-gpu" --version)
name=${version/ /-}-linux-$(uname -m)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$(dirname "${BASH_SOURCE[0]}")/gather.sh" "$build" "$work/$name"
strip --strip-unneeded "$work/$name"/{bin,gimp-2.10,share/gegl-0.4/plug-ins}/*
mkdir -p "$output"
tar -C "$work" --sort=name --owner=0 --group=0 -cz "$name" >"$output/$name.tar.gz"
echo "$output/$name.tar.gz"
