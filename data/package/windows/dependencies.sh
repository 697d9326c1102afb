#!/usr/bin/env bash
# On Debian 13, cross-builds GEGL and what it needs for Windows, from the upstream tarballs in Debian's
# source packages. They stand in for GIMP's DLLs, to link against and to test with, and nothing of
# them is shipped. A package that is built already is skipped.
set -euo pipefail
source data/package/windows/common.sh

# With lists of its own, so that the system needs no deb-src line.
apt_sources() {
  apt-get -q -o Dir::Etc::SourceList="$cache/apt/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$cache/apt/lists" -o Dir::Cache="$cache/apt" -o APT::Sandbox::User=root "$@"
}

unpack() {
  if [[ ! -f $cache/apt/is-updated ]]; then
    mkdir -p "$cache/apt/lists/partial"
    sed 's/^deb /deb-src /' /etc/apt/sources.list >"$cache/apt/sources.list"
    apt_sources update
    touch "$cache/apt/is-updated"
  fi
  apt_sources source --tar-only "$1"
  tar --strip-components=1 -xf "$1"_*.orig.tar.?z
}

with_autotools() {
  ./configure --host="$triplet" --prefix="$prefix" --disable-dependency-tracking CFLAGS=-O1 "$@"
  make -j"$(nproc)" install
}

with_meson() {
  cross_setup cross-build --buildtype=plain -Doptimization=1 --auto-features=disabled \
    --wrap-mode=nodownload -D{c,cpp}_args="-w -I$prefix/include" \
    -D{c,cpp}_link_args="-static-libgcc -L$prefix/lib" "$@"
  ninja -C cross-build -j"$(nproc)"
  meson install -C cross-build --no-rebuild --quiet
}

# Takes a meson.build, and the folders that it shall leave out.
drop_folders() {
  local file=$1 folder
  for folder in "${@:2}"; do
    sed -i "\\|^ *subdir('$folder')|d" "$file"
  done
}

build_gettext() {
  touch gettext-runtime/config.h # The Makefile names it, and no source reads it.
  cd gettext-runtime/intl
  with_autotools --disable-static --enable-threads=windows
}

build_libffi() {
  autoreconf --install
  with_autotools --disable-shared --disable-docs --disable-multi-os-directory
}

build_pcre2() {
  ./configure --host="$triplet" --prefix="$prefix" --disable-dependency-tracking --disable-shared CFLAGS=-O0
  make -j"$(nproc)" install-libLTLIBRARIES install-nodist_includeHEADERS install-pkgconfigDATA \
    lib_LTLIBRARIES=libpcre2-8.la
}

build_glib2.0() {
  drop_folders meson.build girepository fuzzing
  with_meson -Dtests=false
}

build_json-glib() {
  with_meson -Dtests=false -Dconformance=false
}

build_babl() {
  drop_folders meson.build tests tools bin
  with_meson -Dwith-docs=false -Denable-gir=false -Denable-vapi=false -Dwith-lcms=false
}

# Only the operations that the tests use, for one instruction set, and with no PNG or JPEG.
build_gegl() {
  drop_folders meson.build seamless-clone examples tests perf po docs
  drop_folders operations/meson.build common-gpl3+ common-cxx generated json seamless-clone
  sed -i -E "s/^(libjpeg|libpng) += dependency.*/\\1 = dependency('', required: false)/" meson.build
  sed -i "s/host_cpu_family == 'x86_64'/false/" operations/*/meson.build
  sed -i "/'vector-fill'/d" operations/external/meson.build
  sed -i -E "/^  '(buffer-s[a-z]+|color|save|write-buffer)\.c',$/! { /^  '.*\.c',$/d }" \
    operations/common/meson.build
  # gegl:load starts as a gegl:text, which needs Pango.
  sed -i '/"No path or URI specified"/,+1d; s/"gegl:text"/"gegl:nop"/' operations/core/load.c
  echo "gen_loader = find_program('gen-loader.py')" >tools/meson.build
  echo "gegl_ctx_lib = []" >libs/ctx/meson.build
  with_meson -Ddocs=false -Dintrospection=false
}

for package in gettext libffi pcre2 glib2.0 json-glib babl gegl; do
  [[ ! -f $cache/built/$package ]] || continue
  echo "Building $package for Windows; the log is $cache/$package.log" >&2
  rm -rf "$cache/source"
  mkdir -p "$cache/source" "$cache/built"
  (
    cd "$cache/source"
    unpack "$package"
    "build_$package"
  ) >"$cache/$package.log" 2>&1
  touch "$cache/built/$package"
done
rm -rf "$cache/source" "$cache/apt"

# Only these headers, since the rest of /usr/include is Linux's.
cp -a /usr/include/CL "$prefix/include"
