#!/bin/sh
# Claude Code's entry point: claude.sh EVENT [NODE], with the event's JSON on stdin. It always exits 0.
# It only saves the event. Node starts when a session or an agent begins or ends, never for an edit or a prompt.
hooks=${0%/*} event=$1 node=${2-}
# shellcheck source=hooks/state.sh
. "$hooks/state.sh"

# Shows the user a line, which must need no escaping in JSON. The model does not see it.
tell() {
  printf '{"systemMessage":"%s"}\n' "$1"
}

# The client reports a hook that leaves a large event unread.
leave() {
  cat >/dev/null
  exit 0
}

# Sets $stem to a name that no event in the spool has.
new_stem() {
  stem=$spool/$$
  while [ -e "$stem.json" ] || [ -e "$stem.tmp" ]; do stem=${stem}x; done
}

# A fold reads an event only once it has its final name.
save_event() {
  { [ -d "$spool" ] || mkdir -p "$spool"; } && new_stem && cat >"$stem.tmp" || return 1
  case $event in
    shell-start | shell-end | prompt | session-start)
      # shellcheck source=hooks/snapshot.sh
      . "$hooks/snapshot.sh"
      ;;
  esac
  case $event in
    shell-start) snapshot_command && snapshot_head ;;
    shell-end) snapshot_command ;;
  esac
  # Node gets the event on its stdin, since another fold may have deleted the file by then.
  case $event in stop) exec <"$stem.tmp" ;; esac
  mv "$stem.tmp" "$stem.json"
}

find_state "${CLAUDE_PROJECT_DIR:-.}" || leave
spool=$state/spool
user_umask=$(umask)
umask 077

if [ "$event" != subagent-start ] && ! save_event 2>/dev/null; then
  rm -f "$stem.tmp" 2>/dev/null
  case $event in
    session-start | stop) tell 'ccr: its state folder is full or read-only, so edits are not recorded. Run ccr doctor.' ;;
  esac
  leave
fi

case $event in
  prompt) start_baseline ;;
  shell-start) await_baseline ;;
  shell-end) [ -z "$brought_in" ] || start_baseline ;;
  session-start | subagent-start | stop | subagent-stop | session-end)
    [ "$event" != session-start ] || start_baseline
    umask "$user_umask"
    if ! find_node; then
      case $event in session-start | stop) tell "$no_node" ;; esac
    elif ! "$node" "$hooks/../bin/ccr" hook "$event" 2>/dev/null; then
      case $event in session-start | stop) tell 'ccr: it failed to start, so edits wait to be recorded. Run ccr doctor.' ;; esac
    fi
    [ "$event" != subagent-start ] || leave
    ;;
esac
exit 0
