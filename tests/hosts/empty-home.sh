# shellcheck shell=bash
# Sourced by tests that install: gives them a folder $work and an empty home, both temporary,
# and what they all check.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
download="$work/döwnload's folder"
count=0
failures=0

# The compilers' caches stay where they were.
export CCACHE_DIR=${CCACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/ccache}
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-$work/pocl}
export HOME=$work/home LC_ALL=C.UTF-8 PYTHONDONTWRITEBYTECODE=1
unset GEGL_PATH GEGL_GPU_BUILD_DIR GIMP2_DIRECTORY LANGUAGE XDG_{CACHE,CONFIG,DATA}_HOME
mkdir "$HOME"

# Shows a command's output only if it fails.
quietly() {
  "$@" >"$work/log" 2>&1 || {
    cat "$work/log" >&2
    return 1
  }
}

# Makes the German locale, which also has a decimal comma, for LC_ALL=de_DE.UTF-8.
make_german_locale() {
  export LOCPATH=$work/locales
  mkdir "$LOCPATH"
  localedef -i de_DE -f UTF-8 "$LOCPATH/de_DE.UTF-8"
}

# Takes a name and a command, and prints a line of TAP.
check() {
  local verdict=ok
  quietly "${@:2}" || verdict='not ok' failures=$((failures + 1))
  echo "$verdict $((++count)) - $1"
}

finish() {
  echo "1..$count"
  [[ $failures -eq 0 ]]
}

# Makes the download of a build, and unpacks it as $download.
unpack_download() {
  local tarball
  tarball=$("$(dirname "${BASH_SOURCE[0]}")/../../data/package/linux.sh" "$1" "$work")
  mkdir "$download"
  tar -C "$download" --strip-components=1 -xf "$tarball"
}

# The installer finds no other programs than these, which every Linux with glibc has, and GIMP.
run_installer() {
  if [[ ! -d $work/tools ]]; then
    mkdir "$work/tools"
    type -P bash cat cp dirname getconf gimp-console-2.10 ldd mkdir od realpath rm rmdir uname |
      xargs ln -s -t "$work/tools" || true
  fi
  PATH=$work/tools "$download/install.sh" "$@"
}

our_files() {
  find "$HOME" -type f -ipath '*gegl*gpu*'
}

# Takes the program to run for gegl.
gegl_filters() {
  printf 'P3\n3 1\n255\n9 9 9 200 200 200 200 200 200\n' >"$work/in.ppm"
  printf 'P3\n3 1\n255\n9 9 9 9 9 9 200 200 200\n' >"$work/right.ppm"
  rm -f "$work/out.ppm"
  G_DEBUG=fatal-warnings "${1:-gegl}" "$work/in.ppm" -o "$work/out.ppm" -- gpu-min radius=1 &&
    gegl "$work/right.ppm" -o "$work/expected.ppm" && cmp "$work"/{out,expected}.ppm
}
