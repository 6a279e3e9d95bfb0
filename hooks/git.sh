#!/bin/sh
# git's entry point: git.sh HOOK NODE [git's arguments]. It always exits 0, and starts Node only if there is work.
hooks=${0%/*} hook=$1 node=$2
shift 2
# shellcheck source=hooks/state.sh
. "$hooks/state.sh"
find_state . && [ -n "$git_dir" ] || exit 0

# lib/intent/manifest.ts writes this line when nothing is pending.
has_manifest_entries() {
  [ -f "$root/.claude/.session-manifest.json" ] || return 1
  IFS= read -r line <"$root/.claude/.session-manifest.json"
  [ "$line" != '{"schema_version":"1.0","entries":[]}' ]
} 2>/dev/null

has_work() {
  set -- "$state"/spool/*.json
  [ -e "$1" ] || [ -e "$state/entries.json" ] || has_manifest_entries
}

is_replaying() {
  [ -d "$git_dir/rebase-merge" ] || [ -d "$git_dir/rebase-apply" ]
}

run_ccr() {
  if ! find_node; then
    echo "$no_node" >&2
  elif output=$("$node" "$hooks/../bin/ccr" hook "$hook" "$@" 2>&1); then
    [ -z "$output" ] || printf '%s\n' "$output" >&2
  else
    echo 'ccr: it failed to start, so this commit has no note yet. Run ccr doctor.' >&2
  fi
}

case $hook in
  pre-commit)
    # Marks what the commit is made from, which for an amend is not its parent.
    if has_work; then git rev-parse --quiet --verify HEAD >"$git_dir/CCR_BASE"; fi 2>/dev/null
    ;;
  post-commit)
    if has_work && ! is_replaying; then run_ccr "$@"; fi
    ;;
esac
exit 0
