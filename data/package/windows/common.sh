# shellcheck shell=bash
# Sourced, from the checkout's top, by the scripts that build for Windows and that test the result.

cache=${GEGL_GPU_PLATFORMS_CACHE:-/var/tmp/gegl-gpu-platforms}/windows
mkdir -p "$cache"
cache=$(realpath "$cache")
prefix=$cache/prefix
triplet=x86_64-w64-mingw32ucrt
cross_file=$PWD/data/package/windows/cross.ini
# shellcheck disable=SC2034
build=$cache/build-$(cksum <<<"$PWD" | cut -d' ' -f1)
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig:/usr/$triplet/lib/pkgconfig

# Takes further options of in-debian13.sh, and then a command. Debian 12 has no GCC for the UCRT.
in_debian13() {
  local packages=autoconf,automake,g++-mingw-w64-ucrt64,libltdl-dev,libtool,libz-mingw-w64-dev
  local options=(--with "$packages,make,xz-utils,zip" --mount "$cache")
  while [[ $1 == --* ]]; do
    options+=("$1" "$2")
    shift 2
  done
  tests/hosts/in-debian13.sh "${options[@]}" env GEGL_GPU_PLATFORMS_CACHE="${cache%/*}" "$@"
}

# Takes a build folder and further options.
cross_setup() {
  meson setup --cross-file="$cross_file" --prefix="$prefix" --libdir=lib "$@"
}
