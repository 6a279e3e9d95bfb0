#!/bin/sh
# git's entry point: git.sh HOOK NODE [git's arguments]. It starts Node only if there is work, and exits 0
# unless the commit gate says no. lib/intent/notes/marks.ts describes the marks that it leaves.
# A hook sources it, with its path in $ccr_script, since starting another shell takes as long as all the rest.
hooks=${ccr_script:-$0} hook=$1 node=$2
hooks=${hooks%[/\\]*}
shift 2
# shellcheck source=hooks/state.sh
. "$hooks/state.sh"
find_state . && [ -n "$git_dir" ] || exit 0
common_dir=${state%/ccr} marks=$git_dir/CCR_MARKS

# Sets $mark to the words of the last mark of the kind $1, and $other_marks to the lines of all other kinds.
# Fails when that mark is missing or empty.
read_mark() {
  mark='' other_marks=''
  [ ! -f "$marks" ] || while read -r kind words; do
    if [ "$kind" = "$1" ]; then mark=$words; else other_marks="$other_marks$kind $words
"; fi
  done <"$marks"
  [ -n "$mark" ]
}

# Replaces the mark of the kind $1.
set_mark() {
  read_mark "$1"
  [ "$mark" = "$2" ] || printf '%s%s %s\n' "$other_marks" "$1" "$2" >"$marks"
} 2>/dev/null

# Adds a mark of the kind $1 for each line of the input.
add_marks() {
  while read -r words; do echo "$1 $words"; done >>"$marks"
} 2>/dev/null

# lib/intent/store/manifest.ts writes this line when nothing is pending.
has_manifest_entries() {
  [ -f "$root/.claude/.session-manifest.json" ] || return 1
  IFS= read -r line <"$root/.claude/.session-manifest.json"
  [ "$line" != '{"schema_version":"1.0","entries":[]}' ]
} 2>/dev/null

has_work() {
  set -- "$state"/spool/*.json
  [ -e "$1" ] || [ -e "$state/entries.json" ] || [ -d "$state/inbox" ] || read_mark rewrite || has_manifest_entries
}

is_rebasing() {
  [ -d "$git_dir/rebase-merge" ] || [ -d "$git_dir/rebase-apply" ]
}

# Prints the tips of this clone's notes, of their backup (see lib/git/notes.ts), and of the refs that match $1.
notes_tips() {
  git for-each-ref --format='%(objectname)' refs/notes/claude-intent refs/claude-intent-backup "$@"
}

remote_notes='refs/notes/remotes/**/claude-intent'

has_notes() {
  [ -n "$(notes_tips "$remote_notes")" ]
}

# Prints the names under which the notes at $1 may have that of the commit $2, as lib/git/notes.ts does.
note_places() {
  folders='' rest=$2
  for _ in 0 1 2 3; do
    printf '%s\n' "$1:$folders$rest"
    folders=$folders${rest%"${rest#??}"}/ rest=${rest#??}
  done
}

# Whether the notes at one of the tips in $1 have one for any of the commits in $2.
has_note_at() {
  for tip in $1; do
    for id in $2; do note_places "$tip" "$id"; done
  done | git cat-file --batch-check | grep -q ' blob '
}

# Whether any of the commits has a note, here or from a remote.
any_noted() {
  has_note_at "$(notes_tips "$remote_notes")" "$*"
}

# Sets $value to one of git's special refs, which reftable does not keep in files. Fails when there is none.
special_ref() {
  value=
  if [ -d "$common_dir/reftable" ]; then
    value=$(git rev-parse --quiet --verify "$1")
  elif [ -f "$git_dir/$1" ]; then
    read -r value <"$git_dir/$1"
  fi
  [ -n "$value" ]
}

# Sets $value to the commit at HEAD. Only a branch that is packed, or in a reftable, takes a process to read.
find_head() {
  read -r value <"$git_dir/HEAD"
  [ ! -f "$common_dir/${value#ref: }" ] || read -r value <"$common_dir/${value#ref: }"
  case $value in ref:*) value=$(git rev-parse --quiet --verify HEAD) ;; esac
}

# Whether a reset has undone commits since the commit before this one. Every reset sets ORIG_HEAD.
follows_reset() {
  special_ref ORIG_HEAD || return 1
  read_mark reset
  [ "$value" != "$mark" ] || return 1
  # A stash resets to HEAD, which undoes nothing.
  git log --walk-reflogs --skip=1 --max-count=39 --format=%gs HEAD -- |
    awk '/^commit/ { exit } /^reset: / && $0 != "reset: moving to HEAD" { found = 1 } END { exit !found }' && has_notes && return
  set_mark reset "$value"
  return 1
} 2>/dev/null

# Prints the words of the `sources` mark. git removes these files before post-commit runs.
print_sources() {
  if special_ref CHERRY_PICK_HEAD; then
    any_noted "$value" && echo "pick $value"
  elif [ -f "$git_dir/SQUASH_MSG" ]; then
    # It is a log of the squashed commits, the newest first.
    has_notes && awk '/^commit [0-9a-f]/ { ids = " " $2 ids } END { print "squash" ids }' "$git_dir/SQUASH_MSG"
  elif [ -f "$git_dir/MERGE_MSG" ] && [ ! -f "$git_dir/MERGE_HEAD" ]; then
    # This is all that cherry-pick -n leaves. A revert leaves it too, and inherits nothing.
    read -r line <"$git_dir/MERGE_MSG"
    case $line in Revert* | Reapply*) ;; *) has_notes && echo unnamed ;; esac
  fi
}

# Sets $git_pid to the git that this hook runs under, which a hook manager may stand between.
find_git_pid() {
  git_pid=$PPID
  for _ in 1 2 3 4 5 6 7 8; do
    if [ -r "/proc/$git_pid/stat" ]; then
      read -r _ name _ parent _ <"/proc/$git_pid/stat"
    else
      name=$(ps -o comm= -p "$git_pid") parent=$(($(ps -o ppid= -p "$git_pid") + 0))
    fi
    case $name in git | */git | '(git)') return ;; esac
    git_pid=$parent
  done
  git_pid=0
} 2>/dev/null

# Runs the hook in Node, whose input is what the command $1 prints. It waits only until Node says "done", not until it
# has started the report's job and ended.
run_ccr() {
  find_node || { echo "$no_node" >&2 && return; }
  print_input=$1
  shift
  {
    # Without exec, dash would keep a copy of git's stderr open until Node ends, and an agent would wait for that.
    exec 2>&1
    "$print_input" | "$node" "$hooks/../bin/ccr" hook "$hook" "$@" && echo 'ccr: done' &
  } | {
    output=
    while IFS= read -r line; do
      [ "$line" != 'ccr: done' ] || { printf '%s' "$output" && exit; }
      output="$output$line
"
    done
    echo 'ccr: it failed to start, so this commit has no note yet. Run ccr doctor.'
  } >&2
}

# Whether the user chose to share notes with the remote $1, whose URL is $2. lib/intent/share/status.ts keeps the list.
is_shared_with() {
  [ "$1" != origin ] || [ ! -e "$user_state/share" ] || return 0
  [ -f "$state/share" ] || return 1
  # An empty list is from release 0.2.0, and Node fills it in.
  [ -s "$state/share" ] || return 0
  case $2 in *://*@*) url=${2%%://*}://${2##*@} ;; *) url=$2 ;; esac
  grep -qxF -e "$url" "$state/share"
}

# With sharing off, says once for the remote $1 that its notes are not sent. Node starts only if this push has some.
tell_of_unsent_notes() {
  # A push to a bare URL names that in place of a remote.
  [ "$1" != "$2" ] || return 0
  [ ! -f "$state/unsent-told" ] || while IFS= read -r told; do [ "$told" != "$1" ] || return 0; done <"$state/unsent-told"
  tips=$(notes_tips) && [ -n "$tips" ] || return 0
  updates=$(cat)
  commits=$(printf '%s\n' "$updates" | awk 'NF && $2 !~ /^0+$/ { print $2 }' |
    git rev-list --max-count=100 --ignore-missing --stdin --not --remotes="$1" 2>/dev/null)
  has_note_at "$tips" "$commits" && find_node || return 0
  printf '%s\n' "$updates" | "$node" "$hooks/../bin/ccr" hook pre-push "$1" >&2
}

# Leaves the file that lib/intent/notes/unnoted.ts describes, so that the commit gets its note even if this hook dies.
mark_unnoted() {
  tree=
  [ ! -f "$git_dir/commondir" ] || tree=${git_dir##*/}
  find_head && true >"$state/unnoted-$value-${sources%% *}-$tree"
} 2>/dev/null

# Whether a file that lib/setup/agent-settings.ts has listed is gone, or has changed and lost ccr's hooks.
# shellcheck disable=SC3013,SC2094 # every sh in use has -nt, and the loop does not write the list
has_lost_settings() {
  list=$state/settings-files changed=
  [ -f "$list" ] || return 1
  while IFS= read -r file; do
    [ -f "$file" ] || return 0
    [ "$file" -nt "$list" ] || continue
    grep -q '# ccr"' "$file"
    [ $? -ne 1 ] || return 0
    changed=yes
  done <"$list"
  [ -z "$changed" ] || touch "$list"
  return 1
} 2>/dev/null

restore_settings() {
  find_node || { echo "$no_node" >&2 && return; }
  "$node" "$hooks/../bin/ccr" hook restore-settings >&2 </dev/null
}

print_pairs() {
  printf '%s\n' "$pairs"
}

# shellcheck source=hooks/copied-notes.sh
[ "$hook" != post-rewrite ] || . "$hooks/copied-notes.sh"

# A rebase is dealt with once, at its end.
if is_rebasing && [ "$hook" != pre-push ] && [ "$hook ${1-}" != 'post-rewrite rebase' ]; then
  [ "$hook" != post-rewrite ] || add_marks amended
  exit 0
fi

case $hook in
  pre-commit)
    if has_work; then find_head && set_mark base "$value"; elif read_mark base; then set_mark base ''; fi 2>/dev/null
    # shellcheck source=hooks/commit-gate.sh
    . "$hooks/commit-gate.sh"
    ;;
  prepare-commit-msg)
    if [ -f "$git_dir/MERGE_MSG" ] || [ -f "$git_dir/SQUASH_MSG" ] || read_mark sources; then
      set_mark sources "$(print_sources)"
    fi 2>/dev/null
    ;;
  post-commit)
    read_mark sources
    sources=$mark
    case $sources in
      *' '*) find_head && for id in ${sources#* }; do echo "$id $value"; done | add_marks rewrite ;;
    esac
    # A `base` mark means that there was work, which another ccr process has done since.
    if has_work || [ -n "$sources" ] || read_mark base || follows_reset; then
      mark_unnoted
      # shellcheck source=hooks/prefetch.sh
      . "$hooks/prefetch.sh"
      run_ccr prefetch prefetched
    fi
    ! has_lost_settings || restore_settings
    # lib/reflect/reminder.ts leaves this line, to be shown once.
    if [ -f "$state/reminder" ]; then cat "$state/reminder" >&2 && rm -f "$state/reminder"; fi
    ;;
  post-checkout)
    # A new work tree has no earlier HEAD.
    case $1 in *[!0]*) ;; *) [ ! -f "$state/settings-files" ] || restore_settings ;; esac
    ;;
  post-rewrite)
    pairs=$(cat)
    read_mark 'done'
    # shellcheck disable=SC2086 # the words are commit ids
    if [ "$pairs" != "$mark" ] && { any_noted $pairs || { [ "$1" = rebase ] && has_work; }; }; then
      print_pairs | add_marks rewrite
      run_ccr print_pairs "$@"
    fi
    ;;
  pre-push)
    if [ ! -e "$state/share" ] && [ ! -e "$user_state/share" ]; then
      tell_of_unsent_notes "$1" "$2"
      exit 0
    fi
    if ! is_shared_with "$1" "$2"; then
      ! has_notes || printf 'ccr: notes are not shared with %s. To share them: ccr init --share %s\n' "${1##*@}" "${1##*@}" >&2
      exit 0
    fi
    [ ! -f "$state/share-failure" ] || cat "$state/share-failure" >&2
    updates=$(cat)
    [ -n "$updates" ] || exit 0
    find_node || { echo "$no_node" >&2 && exit 0; }
    find_git_pid
    # Only once git has ended is it known whether the push was real, and accepted.
    (
      trap '' HUP
      printf '%s\n' "$updates" | "$node" "$hooks/../bin/ccr" hook share "$1" "$git_pid"
    ) </dev/null >/dev/null 2>&1 &
    ;;
esac
exit 0
