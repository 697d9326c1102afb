# shellcheck shell=bash
# Sourced by tests that install: gives them a folder $work and an empty home, both temporary.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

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
