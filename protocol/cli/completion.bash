# Completion of cortexbuild for bash 3.2 or later. It needs no other package.
_cortexbuild() {
  local line=${COMP_LINE:0:COMP_POINT} words=('') piece kind match i
  # Bash 4 also splits at = and :, so pieces with no space between them are joined again.
  for ((i = 1; i <= COMP_CWORD; i++)); do
    line=${line#*"${COMP_WORDS[i - 1]}"}
    piece=${COMP_WORDS[i]}
    if ((i == COMP_CWORD)); then
      # The last piece ends at the cursor, and may have opened a quote.
      piece=${line#"${line%%[![:space:]]*}"}
      piece=${piece#[\'\"]}
    fi
    if [[ $line == [[:space:]]* ]]; then words+=("$piece"); else words[${#words[@]} - 1]+=$piece; fi
  done
  # Bash replaces only $2, the end of the last word.
  local kept=${words[${#words[@]} - 1]%"$2"}
  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\t' read -r match _; do COMPREPLY+=("${match#"$kept"}"); done
  } < <("${1/#\~/$HOME}" completion list -- "${words[@]:1}" 2>/dev/null)
  case $kind in
  files) kind=file ;;
  folders) kind=directory ;;
  *) return 0 ;;
  esac
  while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen -A "$kind" -- "$2")
  # Have the matches quoted as file names. Bash 3.2 lacks compopt, but does so after any compgen -f.
  compopt -o filenames 2>/dev/null || compgen -f /dev/null/ >/dev/null
  return 0
}
complete -F _cortexbuild cortexbuild
