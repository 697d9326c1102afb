#!/usr/bin/env bash
# Installs a build's download into an empty home, as each kind of Linux user does. Prints TAP.
#
#   tests/hosts/install.sh BUILD_DIR
set -euo pipefail
hosts=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/hosts/empty-home.sh
source "$hosts/empty-home.sh"

flatpak=$HOME/.var/app/org.gimp.GIMP
own_kernel=$HOME/.local/share/gegl-gpu/kernels/own.cl
module=share/gegl-0.4/plug-ins/gegl-gpu.so
stock=$(pkg-config --variable=pluginsdir gegl-0.4)

gegl_filters_with_two_copies() {
  GEGL_PATH=$flatpak/data/gegl-0.4:$HOME/.local/share/gegl-0.4:$stock gegl_filters
}

needs_only_glibc_2_34() {
  local newest
  newest=$(objdump -p "$download"/{"$module",bin/*,gimp-2.10/*} | grep -o 'GLIBC_[0-9.]*' | sort -V |
    tail -n 1)
  echo "$newest" && [[ $newest == GLIBC_2.34 ]]
}

uninstalls() {
  run_installer uninstall && ! gegl --exists ocl:gpu-min && [[ $(our_files) == "$own_kernel" ]]
}

# Runs a command with a copy of the download, in one of whose files sed has changed what it needs.
with_changed() {
  local original=$download download=$work/changed
  rm -rf "$download"
  cp -R "$original" "$download" && LC_ALL=C sed -i "$2" "$download/$1" && "${@:3}"
}

# Takes the reason, and the installer's arguments.
refuses() {
  local said
  ! said=$(run_installer "${@:2}" 2>&1) && echo "$said" && [[ $said == *"$1"* ]] &&
    [[ $(our_files) == "$own_kernel" ]]
}

refuses_old_gegl() {
  install -D "$(pkg-config --variable=libdir gegl-0.4)/libgegl-0.4.so.0" old/libgegl-0.4.so.0.435.1 &&
    ln -s libgegl-0.4.so.0.435.1 old/libgegl-0.4.so.0 &&
    LD_LIBRARY_PATH=$work/old refuses "needs GEGL 0.4.42"
}

leaves_out_apply() {
  local said
  said=$(run_installer) && [[ $said == *"left out, because"*libvips* ]] &&
    ! said=$("$HOME/.local/bin/gegl-gpu" apply --help 2>&1) && [[ $said == *libvips* ]] && uninstalls
}

serves_only_flatpak() {
  mkdir -p "$HOME/.local/share/flatpak/app/org.gimp.GIMP" && run_installer &&
    [[ -f $flatpak/data/${module#share/} && ! -e $HOME/.local/$module ]] && uninstalls
}

# As in GIMP's AppImage, the start script allows no other modules than those inside.
serves_appimage() {
  local inside=$work/squashfs-root/usr/lib/x86_64-linux-gnu
  mkdir -p "$inside" && cp -Rs "$stock" "$inside" &&
    printf '#!/bin/sh\nGEGL_PATH=%q exec gegl "$@"\n' "$inside/gegl-0.4" >squashfs-root/AppRun &&
    chmod +x squashfs-root/AppRun && run_installer && ! squashfs-root/AppRun --exists ocl:gpu-min &&
    uninstalls && run_installer appimage squashfs-root && gegl_filters squashfs-root/AppRun &&
    ls "$HOME/.local/share/gegl-gpu/locale/de" && uninstalls
}

unpack_download "$1"
cd "$work"
make_german_locale
install -D /dev/null "$own_kernel"

check "the download has a read-me and the licence" ls "$download"/{README.txt,COPYING,COPYING.LESSER}
check "it needs no later glibc than 2.34" needs_only_glibc_2_34
check "the installer names another processor" \
  with_changed "$module" '1s/^\(.\{18\}\)./\1\x08/' refuses "another processor"
check "and an old glibc" with_changed "$module" 's/GLIBC_2\.29/GLIBC_9.29/' refuses "needs glibc 9.29"
check "and a missing GEGL" \
  with_changed "$module" 's/libgegl-0\.4/libgegl-0.9/' refuses "has no libgegl-0.9.so.0"
check "and an old GEGL" refuses_old_gegl
check "and a missing function" \
  with_changed "$module" 's/g_strdup_printf/g_strdup_future/' refuses g_strdup_future
check "and a folder that is no AppImage" refuses "no extracted AppImage" appimage "$work"
check "without libvips it leaves out apply, which says so" \
  with_changed bin/gegl-gpu-apply 's/libvips\.so\.42/libvips.so.99/' leaves_out_apply
check "an extracted AppImage gets the filters" serves_appimage
check "without GEGL it still serves a Flatpak that has never run" \
  with_changed "$module" 's/libgegl-0\.4/libgegl-0.9/' serves_only_flatpak

check "it installs with no compiler" run_installer
check "and again, over itself" run_installer
check "gegl runs a filter" gegl_filters
check "so does gegl-gpu apply" "$HOME/.local/bin/gegl-gpu" apply \
  "$HOME/.local/share/gegl-gpu/examples" -o applied -- gpu-min
check "so does GIMP 2.10" env LC_ALL=de_DE.UTF-8 python3 "$hosts/gimp2_test.py"
check "Flatpak's folder is served" ls "$flatpak"/data/{gegl-0.4/plug-ins/gegl-gpu.so,gegl-gpu/locale/de}
check "a second copy of the module does no harm" gegl_filters_with_two_copies
check "uninstalling leaves only the user's own kernel" uninstalls
finish
