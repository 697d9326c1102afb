#!/usr/bin/env bash
# Installs the last commit from its source tarball, for a user and for a packager, and then builds
# the checkout on Debian 13 for GIMP 3. Prints TAP.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/dev" packages build apply test ci
# shellcheck source=tests/hosts/empty-home.sh
source "$root/tests/hosts/empty-home.sh"

make_tarball() {
  git -c safe.directory='*' clone "$root" clone && meson setup clone/build clone &&
    meson dist -C clone/build --no-tests --formats gztar && mkdir source &&
    tar -C source --strip-components=1 -xf clone/build/meson-dist/gegl-gpu-*.tar.gz && rm -rf clone
}

install_for_user() {
  meson setup --prefix=/usr -Doptimization=0 -Ddebug=false source/build source && source/dev install
}

# Only what gets installed is built: the tests would take longer than all the rest.
install_for_packager() {
  local targets
  mapfile -t targets < <(meson introspect --targets source/build | python3 -c '
import json, os, sys
for target in json.load(sys.stdin):
    if target["installed"]:
        print(os.path.relpath(target["filename"][0], "source/build"))')
  ninja -C source/build "${targets[@]}" &&
    DESTDIR=$work/stage meson install -C source/build --no-rebuild &&
    ls "stage$(pkg-config --variable=pluginsdir gegl-0.4)/gegl-gpu.so" \
      "stage$(pkg-config --variable=gimplibdir gimp-2.0)/plug-ins/gegl-gpu/gegl-gpu" \
      stage/usr/bin/gegl-gpu-apply stage/usr/share/{man/man1/gegl-gpu.1,bash-completion/*/gegl-gpu} \
      stage/usr/share/locale/{de,es,fr}/LC_MESSAGES/gegl-gpu.mo &&
    appstreamcli validate --no-net stage/usr/share/metainfo/*.xml
}

make_download() {
  source/dev package linux && tar -tf source/build/packages/gegl-gpu-*-linux-*.tar.gz
}

uninstall() {
  "$root/dev" uninstall && ! gegl --exists ocl:gpu-min && [[ -z $(our_files) ]]
}

cd "$work"
check "meson dist makes a tarball" make_tarball
check "./dev install builds and installs it" install_for_user
check "meson install honours the prefix and DESTDIR" install_for_packager
check "./dev package makes the download" make_download
rm -rf source stage
check "gegl runs a filter without the source" gegl_filters
check "so does gegl-gpu apply" "$HOME/.local/bin/gegl-gpu" apply \
  "$HOME/.local/share/gegl-gpu/examples" -o applied -- gpu-min
check "GIMP 2.10 has its plug-in" ls "$HOME/.config/GIMP/2.10/plug-ins/gegl-gpu/gegl-gpu"
check "another checkout uninstalls it" uninstall
check "built on Debian 13, it passes in GIMP 3" "$root/tests/hosts/gimp3.sh" --from-source
finish
