# shellcheck shell=sh disable=SC2154,SC2034 # it shares its variables with event.sh
# A shell command's payload does not say what it changed. These functions keep, beside an event, what ingest needs to
# find out; lib/events/snapshot.ts reads it. The copies go when the event is ingested.
# Programs start sooner in the C locale.

copies=0 names_folder=''

# git-crypt and transcrypt keep their keys in these folders. Without one, no process starts.
is_encrypted() {
  [ -d "${state%/ccr}/git-crypt" ] || [ -d "${state%/ccr}/crypt" ] || return 1
  case $(git -C "${1%/*}" check-attr filter -- "${1##*/}") in *': filter: '*crypt*) ;; *) return 1 ;; esac
}

# Copies the first 512 KiB (LIMITS.snapshotBytes) of the file $1, and sets $copy to the copy's number, or to - for a
# missing file. Fails if there is nothing to note, as after $2 copies.
copy_file() {
  # Ingest drops every sensitive file. The commonest are not even copied.
  case $1 in */.env* | *.env | *.pem | *.key | */.ssh/* | */secrets/* | */.git/*) return 1 ;; esac
  [ "$copies" -lt "$2" ] || return 1
  copy=$((copies + 1))
  if [ -L "$1" ]; then
    # As in git, a link's content is the path that it points to.
    readlink "$1" >"$stem.$copy" && copies=$copy
  elif [ -f "$1" ]; then
    ! is_encrypted "$1" && LC_ALL=C head -c 524288 "$1" >"$stem.$copy" && copies=$copy
  else
    copy=-
    [ ! -e "$1" ]
  fi
}

copy_named_file() {
  [ ! -d "$1" ] || names_folder=yes
  ! copy_file "$1" "$2" || printf '%s %s\n' "$copy" "$1"
  [ "$copies" -lt "$2" ]
}

# Copies up to $2 of the files that the call names, as the awk program $1 reads it. Sets $cwd, $subagent and $traits.
copy_named_files() {
  LC_ALL=C awk -f "$hooks/$1" "$stem.tmp" >"$stem.words" || return 0
  {
    IFS= read -r cwd
    read -r subagent traits
    folder=${cwd:-$PWD}
    while IFS= read -r word; do
      case $word in
        'cd /'* | 'cd '?:/*) folder=${word#cd } ;;
        'cd '*) [ ! -d "$folder/${word#cd }" ] || folder=$folder/${word#cd } ;;
        /* | ?:/*) copy_named_file "$word" "$2" || break ;;
        *' '* | *..*'*'*) copy_named_file "$folder/$word" "$2" || break ;;
        *) for path in "$folder"/$word; do copy_named_file "$path" "$2" || break 2; done ;;
      esac
    done
  } <"$stem.words" >"$stem.names"
  return 0
}

snapshot_head() {
  LC_ALL=C git -C "${cwd:-$root}" rev-parse --show-toplevel --quiet --verify HEAD >"$stem.head"
}

# Copies the files that a call names. approval.sh watches while $waiting is not empty, so the agent's last watch ends.
read_call() {
  cwd='' subagent='' traits=''
  copy_named_files command-words.awk 20
  waiting=$turn.waiting-$subagent
  empty_turn_files "waiting-$subagent"
  # shellcheck source=hooks/scan.sh
  case $traits in *writes) . "$hooks/scan.sh" ;; esac
}

snapshot_call() {
  read_call
  case $event:$traits in *-start:declares*) [ -z "$turn" ] || { true >"$turn.remind" && echo due >"$turn.declared"; } ;; esac
  case $traits in *writes) snapshot_head; start_scan ;; *) [ "$event" = shell-end ] || snapshot_head ;; esac
}

# The request itself tells ingest nothing, so it is saved as a list of no changes.
watch_call() {
  read_call
  echo '{"ccr":"changed"}' >"$stem.tmp"
  case $traits in *writes) [ -n "$turn" ] || return 0 ;; *) return 0 ;; esac
  # shellcheck source=hooks/approval.sh
  . "$hooks/approval.sh"
  start_watching
}

# Empties this session's files whose names end in the pattern $1.
empty_turn_files() {
  # shellcheck disable=SC2231 # it is a pattern
  for file in "$turn".$1; do [ -z "$turn" ] || [ ! -s "$file" ] || true >"$file"; done
}

# Notes the commit that a turn begins on. The turn's first list of changed files then copies them all again.
save_baseline() {
  [ -n "$git_dir" ] || return 0
  empty_turn_files 'listed-*'
  cwd=
  new_stem
  echo '{"ccr":"baseline"}' >"$stem.tmp" || return 0
  snapshot_head
  finish_event
} 2>/dev/null

case $event in
  shell-* | powershell-start | tool-start) snapshot_call ;;
  edit-*) copy_named_files edited-paths.awk 120 ;;
  approval) watch_call ;;
  prompt | *stop | session-end) empty_turn_files 'waiting-*' ;;
esac
