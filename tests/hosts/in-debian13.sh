#!/usr/bin/env bash
# Runs a command in a Debian 13 system that has GIMP 3, with the current folder at the same path.
# It needs root. The system is made once, with debootstrap from apt's own mirror, and takes 2 GB.
#
#   tests/hosts/in-debian13.sh [--with PACKAGE,...] [--mount FOLDER] COMMAND [ARGUMENT...]
#
# --with installs further packages there, and --mount shows another folder at its own path.
# GEGL_GPU_DEBIAN13 names the folder in which the system is kept.
set -euo pipefail

system=${GEGL_GPU_DEBIAN13:-/var/tmp/debian13-root}
packages=(gcc gegl gettext gimp libc6-dev libgegl-dev locales meson ocl-icd-libopencl1
  opencl-c-headers pkgconf pocl-opencl-icd)

arguments=("$@")
folders=(/dev /proc /sys "$PWD")
is_unshared=false
while [[ ${1:-} == --* ]]; do
  case $1 in
    --with) IFS=, read -ra more <<<"$2" && packages+=("${more[@]}") && shift ;;
    --mount) folders+=("$2") && shift ;;
    --unshared) is_unshared=true ;;
    *) echo "$0: there is no option $1" >&2 && exit 2 ;;
  esac
  shift
done

has_packages() {
  local states
  states=$(dpkg-query --admindir="$system/var/lib/dpkg" -W -f '${db:Status-Status}\n' \
    "${packages[@]}" 2>/dev/null) && [[ $(sort -u <<<"$states") == installed ]]
}

debian_mirror() {
  apt-get indextargets 'Origin: Debian' 'Label: Debian' | awk '$1 == "Repo-URI:" && !n++ { print $2 }'
}

make_system() {
  local mirror
  # debootstrap removes its own folder when it has finished.
  if [[ ! -x $system/usr/bin/apt-get || -d $system/debootstrap ]]; then
    mirror=$(debian_mirror)
    debootstrap --variant=minbase trixie "$system" ${mirror:+"$mirror"}
  fi
  chroot "$system" apt-get update
  DEBIAN_FRONTEND=noninteractive chroot "$system" \
    apt-get -o Dpkg::Options::=--force-unsafe-io install --yes --no-install-recommends "${packages[@]}"
}

if $is_unshared; then
  for folder in "${folders[@]}"; do
    mount --mkdir --rbind "$folder" "$system$folder"
  done
  exec unshare --root="$system" --wd="$PWD" \
    env -i PATH=/usr/bin LANG=C.UTF-8 ${DISPLAY:+"DISPLAY=$DISPLAY"} "$@"
fi

if [[ $EUID -ne 0 ]]; then
  echo "$0: only root can make and enter a Debian 13 system" >&2
  exit 1
fi
if ! has_packages; then
  echo "Making a Debian 13 system in $system; the log is $system.log" >&2
  (flock 9 && make_system) 9>"$system.lock" >>"$system.log" 2>&1 </dev/null
fi
exec unshare --mount "$0" --unshared "${arguments[@]}"
