#!/usr/bin/env bash
# Builds for 64-bit ARM against Debian's packages, and runs the C path's tests under QEMU. Prints
# TAP. Arguments name tests, as `./dev test --list` does, to run in place of those below.
set -euo pipefail
cd "$(dirname "$0")/../.."

cache=${GEGL_GPU_PLATFORMS_CACHE:-/var/tmp/gegl-gpu-platforms}/aarch64
sysroot=$cache/sysroot
libraries=$sysroot/usr/lib/aarch64-linux-gnu
build=$cache/build-$(cksum <<<"$PWD" | cut -d' ' -f1)

# The whole table would take too long. These two shards have every row in RGBA, as u8 and as float,
# and a seventh of the other formats.
if [[ $# -eq 0 ]]; then
  set -- 'cases on native '{1/3,baseline} {curves,methods,tiles}' on native best' \
    {fft,median}' on native'
  export GEGL_GPU_TEST_SHARD=3/8
fi

# The packages are only unpacked, with lists of their own, so this system's stay as they are.
make_sysroot() {
  local package link state=$cache/apt
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o APT::Sandbox::User=root -o Dir::State="$state" -o Dir::State::status=/dev/null
    -o Dir::Cache="$state")
  rm -rf "$sysroot.new"
  mkdir -p "$state"/{lists,archives}/partial
  # One dead source fails the update, but the others may well have the packages.
  "${apt[@]}" update || true
  "${apt[@]}" install --yes --download-only --no-install-recommends \
    libc6-dev libgegl-dev opencl-c-headers
  for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$sysroot.new"
  done
  find "$sysroot.new" -lname '/*' | while read -r link; do
    ln -sfn "$sysroot$(readlink "$link")" "$link"
  done
  mv "$sysroot.new" "$sysroot"
  rm -rf "$state"
}

configure() {
  cat >"$cache/cross.ini" <<END
[binaries]
c = ['aarch64-linux-gnu-gcc', '--sysroot=$sysroot']
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
glib-compile-resources = 'glib-compile-resources'
exe_wrapper = ['qemu-aarch64', '-L', '$sysroot', '-cpu', 'cortex-a72']

[properties]
sys_root = '$sysroot'
pkg_config_libdir = '$libraries/pkgconfig:$sysroot/usr/share/pkgconfig'

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
  meson setup --cross-file "$cache/cross.ini" -Dwerror=true -Ddebug=false "$build"
}

./dev packages build aarch64
[[ -d $sysroot ]] || make_sysroot >&2
[[ -f $build/build.ninja ]] || configure >&2

status=0
rm -f "$build/meson-logs/testlog.json"
meson test -C "$build" --print-errorlogs --timeout-multiplier 10 "$@" >&2 || status=1

# A line for each case, and one for its program's end.
python3 - "$build/meson-logs/testlog.json" <<'END'
import json, re, sys
lines = []
for test in map(json.loads, open(sys.argv[1])):
    cases = re.findall(r"^(ok|not ok) \d+ (.*)", test["stdout"], re.MULTILINE)
    cases.append(("ok" if test["result"] == "OK" else "not ok", f"{test['duration']:.0f} s"))
    lines += [(verdict, f"{test['name'].split(' / ')[-1]}: {case}") for verdict, case in cases]
print(f"1..{len(lines)}")
for number, (verdict, name) in enumerate(lines, 1):
    print(verdict, number, "-", name)
END
exit "$status"
