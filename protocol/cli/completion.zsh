#compdef cortexbuild
# Completion of cortexbuild for zsh. Source it after compinit, or save it as _cortexbuild in a folder of $fpath.
_cortexbuild() {
  local -a reply
  reply=("${(@f)$(${(Q)~words[1]} completion list -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  case $reply[1] in
  files) compset -P 1 '--*='; _files ;;
  folders) compset -P 1 '--*='; _files -/ ;;
  *)
    reply=("${(@)${(@)reply[2,-1]//:/\\:}/$'\t'/:}")
    _describe cortexbuild reply
    ;;
  esac
}
if [[ $funcstack[1] == _cortexbuild ]]; then _cortexbuild "$@"; else compdef _cortexbuild cortexbuild; fi
