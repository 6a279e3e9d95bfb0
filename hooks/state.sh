# shellcheck shell=sh
# Shared by the entry points, which set $hooks to this folder. It starts no process: an edit waits for these lines.

user_state=${XDG_STATE_HOME:-$HOME/.local/state}/ccr

# Sets $state to ccr's folder for the project around $1, and $root to the project. In a repository it sets $git_dir too.
# Fails when ccr is off. lib/git/locate.ts finds the same folder.
find_state() {
  cd -P -- "$1" 2>/dev/null || return 1
  root=$PWD
  while [ -n "$root" ] && [ ! -f "$root/.git" ] && [ ! -f "$root/.git/HEAD" ]; do root=${root%/*}; done
  if [ -n "$root" ]; then
    git_dir=$root/.git
    [ ! -f "$git_dir" ] || { follow "$git_dir" "$root" && git_dir=$target; }
    state=$git_dir/ccr
    [ ! -f "$git_dir/commondir" ] || { follow "$git_dir/commondir" "$git_dir" && state=$target/ccr; }
  else
    git_dir=
    root=$PWD
    state=$user_state/folders$root/_ccr
  fi
  [ ! -e "$state/off" ] && [ ! -e "$user_state/off" ]
}

# Sets $target to the folder that the file $1 names, which may be relative to $2.
follow() {
  IFS= read -r target <"$1" || :
  target=${target#gitdir: }
  case $target in /* | ?:*) ;; *) target=$2/$target ;; esac
}

# Leaves $node as the Node that `ccr init` ran with or, where that has gone, the one on PATH.
find_node() {
  [ -x "$node" ] && [ "$node" != plugin ] || node=$(command -v node)
}

# shellcheck disable=SC2034 # the entry points print it
no_node='ccr: Node was not found, so no notes or reports are written for now. Install Node 20 or later and run ccr init.'
