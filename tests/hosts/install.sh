#!/usr/bin/env bash
# Installs the last commit from its tarball, for a user and for a packager. Prints TAP.
set -euo pipefail
hosts=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/hosts/empty-home.sh
source "$hosts/empty-home.sh"

flatpak=$HOME/.var/app/org.gimp.GIMP
own_kernel=$HOME/.local/share/gegl-gpu/kernels/own.cl
count=0

check() {
  local verdict=ok
  quietly "${@:2}" || verdict='not ok'
  echo "$verdict $((++count)) - $1"
}

make_tarball() {
  git -c safe.directory='*' clone "$hosts/../.." clone && meson setup clone/build clone &&
    meson dist -C clone/build --no-tests --formats gztar && mkdir source &&
    tar -C source --strip-components=1 -xf clone/build/meson-dist/gegl-gpu-*.tar.gz && rm -rf clone
}

install_for_user() {
  meson setup --prefix=/usr -Doptimization=0 -Ddebug=false source/build source &&
    source/dev install && cp source/data/user-install .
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

gegl_filters() {
  printf 'P3\n3 1\n255\n9 9 9 200 200 200 200 200 200\n' >in.ppm
  printf 'P3\n3 1\n255\n9 9 9 9 9 9 200 200 200\n' >right.ppm
  G_DEBUG=fatal-warnings gegl in.ppm -o out.ppm -- gpu-min radius=1 &&
    gegl right.ppm -o expected.ppm && cmp out.ppm expected.ppm
}

gegl_filters_with_two_copies() {
  GEGL_PATH=$flatpak/data/gegl-0.4:$HOME/.local/share/gegl-0.4:$(pkg-config --variable=pluginsdir gegl-0.4) \
    gegl_filters
}

uninstall() {
  ./user-install uninstall && ! gegl --exists ocl:gpu-min &&
    [[ $(find "$HOME" -type f -ipath '*gegl*gpu*') == "$own_kernel" ]]
}

cd "$work"
mkdir -p "$flatpak"
make_german_locale
install -D /dev/null "$own_kernel"

check "meson dist makes a tarball" make_tarball
check "./dev install builds and installs it" install_for_user
check "meson install honours the prefix and DESTDIR" install_for_packager
rm -rf source stage
check "gegl runs a filter without the source" gegl_filters
check "so does gegl-gpu apply" "$HOME/.local/bin/gegl-gpu" apply \
  "$HOME/.local/share/gegl-gpu/examples" -o applied -- gpu-min
check "so does GIMP 2.10" env LC_ALL=de_DE.UTF-8 python3 "$hosts/gimp2_test.py"
check "Flatpak's folder is served" ls "$flatpak"/data/{gegl-0.4/plug-ins/gegl-gpu.so,gegl-gpu/locale/de}
check "a second copy of the module does no harm" gegl_filters_with_two_copies
check "uninstalling leaves only the user's own kernel" uninstall
echo "1..$count"
