#!/usr/bin/env bash
# On Debian 13, from the checkout's top: uses the zip as a user would, in a fresh Wine prefix.
#
#   tests/platforms/windows/under-wine.sh ZIP [files] [filters] [command] [library] [cases] [opencl]
set -euo pipefail
source data/package/windows/common.sh
source tests/hosts/empty-home.sh

root=$PWD
zip=$1
groups=("${@:2}")
[[ ${#groups[@]} -gt 0 ]] || groups=(files filters command library cases opencl)

# No code page has all the letters of this name, and cmd gives meanings to its signs.
export USER='Zoë 测试 & (co)!'
export WINEPREFIX=$work/wine WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
export XDG_RUNTIME_DIR=$work POCL_CACHE_DIR=$cache/pocl
export GEGL_GPU_DEVICE=native
profile=$WINEPREFIX/drive_c/users/$USER
data=$profile/AppData/Local
download=$profile/Downloads/$(basename "$zip" .zip)
gimp="$WINEPREFIX/drive_c/Program Files/GIMP 3"
module=$data/gegl-0.4/plug-ins/gegl-gpu.dll
command=$data/gegl-gpu/bin/gegl-gpu.exe
programs=$build/tests/platforms/windows
kernels='Kerne für 测试'
trap '/usr/lib/wine/wineserver -k || true; rm -rf "$work"' EXIT

# Wine's services would hold a pipe open, so the output goes through a file, and stays in it.
wine() {
  local status=0
  /usr/lib/wine/wine64 "$@" </dev/null >"$work/output" 2>&1 || status=$?
  cat "$work/output"
  # When a program exits, Wine ends its other threads with SIGQUIT, which a driver's LLVM makes fatal.
  [[ $status -eq 131 && $GEGL_GPU_DEVICE == opencl ]] || return $status
}

said() {
  grep -qaE "$1" "$work/output"
}

# Takes the exit status, and a command.
ends_with() {
  local status=0
  "${@:2}" || status=$?
  [[ $status -eq $1 ]]
}

# Runs a program that finds GIMP's DLLs, the C library and the tests' own DLL on PATH.
beside_gimp() {
  WINEPATH="C:\\Program Files\\GIMP 3\\bin;Z:$download/library;Z:$programs" wine "$@"
}

count_passed() {
  grep -ac '^ok ' "$work/output"
}

# A GTest program must pass all its tests, and have at least the given number.
passes() {
  beside_gimp "${@:2}" --tap && said "^1\.\.$(count_passed)\b" && [[ $(count_passed) -ge $1 ]] &&
    ! said '# SKIP'
}

gegl() {
  wine "$gimp/bin/gegl.exe" "$@"
}

run_script() {
  (cd "$download" && wine cmd /c "$1")
}

# GEGL and its DLLs lie where GIMP's installer puts them.
make_prefix() {
  mkdir "$WINEPREFIX"
  /usr/lib/wine/wineserver --persistent
  wine wineboot --init
  mkdir -p "$gimp/bin" "$gimp/lib" "$profile/Downloads"
  cp "$prefix"/bin/{*.dll,gegl.exe,gspawn*.exe} "/usr/$triplet"/lib/{libwinpthread-1,zlib1}.dll "$gimp/bin"
  cp -r "$prefix"/lib/{babl-0.1,gegl-0.4} "$gimp/lib"
  unzip -q "$zip" -d "$profile/Downloads"
}

make_fixtures() {
  mkdir -p "$kernels" tools 'more tools'
  ln -s ../outside.cl "$kernels/leaving.cl"
  ln -s füll.cl "$kernels/staying.cl"
  ln -s "$kernels" linked
  for copy in magick.exe tools/convert.exe 'more tools/magick.exe'; do
    cp "$programs/mock-magick.exe" "$copy"
  done
  python3 -c 'import random, sys
sys.stdout.buffer.write(b"P6\n131 47\n255\n" + random.Random(1).randbytes(131 * 47 * 3))' >noise.ppm
}

# Besides Windows's own DLLs, these are the ones that GIMP 3's own program needs.
imports_are_gimps() {
  local windows='api-ms-win-crt-[a-z]+-l1-1-0|advapi32|kernel32'
  local gimps='libbabl-0.1-0|libgegl-0.4-0|libg(io|lib|module|object)-2.0-0|libintl-8'
  find "$download" \( -name '*.dll' -o -name '*.exe' \) -exec "$triplet-objdump" -p {} + |
    sed -n 's/.*DLL Name: //p' >imports
  grep -q libgegl imports && ! grep -viE "^($windows|$gimps)\\.dll$" imports
}

has_no_aligned_spills() {
  "$triplet-objdump" -d --no-show-raw-insn "$download/gegl-0.4/plug-ins/gegl-gpu.dll" >code
  grep -q 'vmovups.*%ymm' code && ! grep -E 'vmov(ap[sd]|dqa) .*(\(.*%ymm|%ymm.*\()' code
}

exports_are_the_headers() {
  diff <("$triplet-objdump" -p "$download/library/libgegl-gpu-0.dll" |
    sed -n '/Name Pointer\] Table/,/^$/p' | awk '/^\t\[/ { print $NF }' | sort) \
    <(grep -oE '\bgegl_gpu_\w+ \(' "$download/library/gegl-gpu.h" | tr -d ' (' | sort -u)
}

installer_wants_its_files() {
  mkdir alone && cp "$download/install.cmd" alone &&
    download=$PWD/alone ends_with 1 run_script install.cmd && said 'Extract the whole zip'
}

installs() {
  ends_with 1 gegl --exists ocl:gpu-min && run_script install.cmd &&
    cmp "$download/gegl-0.4/plug-ins/gegl-gpu.dll" "$module" &&
    diff -r "$download/gegl-gpu" "$data/gegl-gpu" && gegl --exists ocl:gpu-min
}

installs_again() {
  mkdir "$data/gegl-gpu/kernels" && touch "$data/gegl-gpu/examples/old.xml" &&
    cp "$data/gegl-gpu/example-kernels/kuwahara.cl" "$data/gegl-gpu/kernels/mine.cl" &&
    run_script install.cmd && diff -r --exclude=kernels "$download/gegl-gpu" "$data/gegl-gpu"
}

speaks_german() {
  LC_ALL=de_DE.UTF-8 gegl --info ocl:gpu-min && said 'Wie weit das Fenster'
}

# As after "meson install", if the whole prefix has moved.
speaks_german_in_a_prefix() {
  mkdir "$gimp/share" && mv "$data/gegl-gpu/locale" "$gimp/share" && mv "$module" "$gimp/lib/gegl-0.4"
  local status=0
  speaks_german || status=1
  mv "$gimp/share/locale" "$data/gegl-gpu" && mv "$gimp/lib/gegl-0.4/gegl-gpu.dll" "$module" && return $status
}

runs_users_kernels() {
  local filter
  for filter in 'gpu-kernel file=despeckle.cl' gpu-user-mine 'gpu-kernel2 file=difference.cl aux=[ color ]'; do
    rm -f out.ppm
    read -ra filter <<<"$filter"
    GEGL_GPU_DEBUG=1 gegl noise.ppm -o out.ppm -- "${filter[@]}" &&
      said "op=[a-z:]*${filter[0]} .*backend=opencl" && ! said WARNING && [[ -s out.ppm ]] || return
  done
}

command_misses_gimp() {
  ends_with 1 wine "$command" --version && said 'needs GIMP 3'
}

command_finds_gimp() {
  local key=$1'\Software\Microsoft\Windows\CurrentVersion\Uninstall\GIMP-3_is1'
  wine reg add "$key" /v InstallLocation /d "C:\\Program Files\\GIMP 3\\" /f &&
    wine "$command" --version && said '^gegl-gpu [0-9]' && wine reg delete "$key" /f
}

command_checks() {
  beside_gimp "$command" check && said "$1"
}

command_compiles() {
  cp "$data/gegl-gpu/example-kernels/despeckle.cl" "$kernels/50% ö & 试.cl" &&
    beside_gimp "$command" compile "$kernels\\50% ö & 试.cl" && said despeckle
}

command_has_no_apply() {
  ends_with 1 beside_gimp "$command" apply noise.ppm && said 'not available on Windows'
}

example_draws_outlines() {
  local flags
  read -ra flags < <(pkgconf --cflags --libs gegl-0.4)
  "$triplet-gcc" -std=c11 "$download/library/outline.c" -o outline.exe -I"$download/library" \
    -L"$download/library" -lgegl-gpu "${flags[@]}" &&
    beside_gimp outline.exe noise.ppm outlines.ppm &&
    passes 1 "$programs/check-outline.exe" noise.ppm outlines.ppm
}

our_places() {
  find "$data" -ipath '*/AppData/*gegl-gpu*' -printf '%P\n' | sort
}

uninstalls() {
  run_script uninstall.cmd && ends_with 1 gegl --exists ocl:gpu-min &&
    diff <(our_places) <(printf '%s\n' gegl-gpu{,/kernels,/kernels/mine.cl}) &&
    rm -r "$data/gegl-gpu/kernels" && run_script uninstall.cmd && diff <(our_places) /dev/null
}

on_opencl() {
  GEGL_GPU_DEVICE=opencl "$@"
}

test_files() {
  check "files of weights: any name, quick changes, ImageMagick" passes 3 "$programs/test-windows.exe" -p /files
  check "the trust rules: names, links, case" on_opencl passes 3 "$programs/test-windows.exe" -p /trust
  check "the user's translations are found" speaks_german
  check "so are those in the module's prefix" speaks_german_in_a_prefix
}

test_filters() {
  local filters=("$root"/operations/gpu-*.c)
  # Two of those files are for users' kernels.
  check "gegl.exe runs each built-in filter" passes $((${#filters[@]} - 2)) "$programs/test-windows.exe" -p /gegl
  check "and users' kernels" on_opencl runs_users_kernels
}

test_command() {
  check "gegl-gpu.exe says that GIMP is missing" command_misses_gimp
  check "it finds one user's GIMP" command_finds_gimp HKCU
  check "it finds all users' GIMP" command_finds_gimp HKLM
  check "it checks the C path" command_checks 'C path'
  check "it checks the OpenCL device" on_opencl command_checks 'cpu-'
  check "it compiles a file of any name" on_opencl command_compiles
  check "it says that it has no apply" command_has_no_apply
  check "it passes its exit status on" ends_with 2 beside_gimp "$command" nonsense
}

test_library() {
  check "the library exports what its header declares" exports_are_the_headers
  check "the example builds against it, and is right" on_opencl example_draws_outlines
  check "it stays loaded, and exit() waits for a driver" passes 2 "$programs/test-windows.exe" -p /lifetime
}

test_cases() {
  check "the case table on the C path" passes 100 "$build/tests/cases/cases.exe"
  echo "# $(count_passed) rows"
  GEGL_GPU_SIMD=baseline GEGL_GPU_TEST_SHARD=1/3 \
    check "its first shard without AVX2" passes 100 "$build/tests/cases/cases.exe"
  check "the methods for large pictures" passes 3 "$build/tests/native/methods.exe"
}

# Rusticl, since Debian 13's PoCL aborts on some rows, and its programs stay out of our cache.
test_opencl() {
  local -x OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe RUSTICL_FEATURES=fp64
  local -x GEGL_GPU_TEST_SMALL=1 GEGL_GPU_TEST_SHARD=1/2
  check "its small rows through OpenCL" on_opencl passes 40 "$build/tests/cases/cases.exe"
  echo "# $(count_passed) rows"
  check "their device was Rusticl's" said '^# device: llvmpipe'
  check "their programs are cached" ls "$data"/Microsoft/Windows/INetCache/gegl-gpu/*
}

quietly ninja -C "$build" -j"$(nproc)" windows-tests tests/native/methods.exe
quietly make_prefix
mkdir "$work/files"
cd "$work/files"
make_fixtures
make_german_locale

check "the zip needs only DLLs that GIMP has" imports_are_gimps
check "no AVX move needs an aligned stack" has_no_aligned_spills
check "the installer says if the zip isn't extracted" installer_wants_its_files
check "it puts the module where GEGL looks" installs
check "it replaces an earlier installation" installs_again
for group in "${groups[@]}"; do
  "test_$group"
done
check "the uninstaller leaves only the user's kernels" uninstalls
finish
