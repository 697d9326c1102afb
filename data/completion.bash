# shellcheck shell=bash
# Bash completion for gegl-gpu. Options, filters and settings come from the program itself.

# Prints what may follow the words of `gegl-gpu apply ... --`. Takes a setting, for its values.
_gegl_gpu_chain() {
  local word filter line
  for word in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
    [[ $word != gpu-* ]] || filter=$word
  done
  "${COMP_WORDS[0]}" apply --list 2>/dev/null | while read -ra line; do
    [[ -n $1 ]] || echo "${line[0]}"
    [[ ${line[0]} == "$filter" ]] || continue
    for word in "${line[@]:1}"; do
      if [[ -z $1 ]]; then
        echo "${word%%=*}="
      elif [[ $word == "$1"=* ]]; then
        tr , ' ' <<<"${word#*=}"
      fi
    done
  done
}

_gegl_gpu() {
  local current=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} key='' words=''

  # Bash makes three words of key=value.
  if [[ $current == = ]]; then
    key=$before current=''
  elif [[ $before == = ]]; then
    key=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if [[ $COMP_CWORD -eq 1 ]]; then
    words="--help --version $("${COMP_WORDS[0]}" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')"
  elif [[ ${COMP_WORDS[1]} == apply && " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
    words=$(_gegl_gpu_chain "$key")
  elif [[ ${key:-$before} == --content ]]; then
    words='auto pictures measurements'
  elif [[ ${COMP_WORDS[1]} == apply && ${key:-$before} == --format ]]; then
    words='jpg png tif webp fits'
  elif [[ $current == -* ]]; then
    words=$("${COMP_WORDS[@]:0:2}" --help 2>/dev/null | grep -o -- '--[a-z][a-z-]*')
  fi

  # With no match, Bash offers file names.
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _gegl_gpu gegl-gpu
