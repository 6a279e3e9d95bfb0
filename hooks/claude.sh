#!/bin/sh
# Claude Code's entry point: claude.sh EVENT NODE|plugin [FOLDER], with the event's JSON on stdin. It exits 0,
# except to wake the agent for a live review.
# It only saves the event. Node starts when a session or an agent begins or ends, never for an edit or a prompt.
# The client's own shell sources it, which spares starting another, and so must be told this script's FOLDER.
event=$1 node=${2-} hooks=${3:-${0%/*}}
# shellcheck source=hooks/state.sh
. "$hooks/state.sh"

# Shows the user a line, which must need no escaping in JSON. The model does not see it.
notify() {
  printf '{"systemMessage":"%s"}\n' "$1"
}

# Runs ccr. Its stderr is dropped, unless CCR_DEBUG=1 asks for the trace.
run_ccr() {
  if [ "${CCR_DEBUG-}" = 1 ]; then "$node" "$hooks/../bin/ccr" "$@"; else "$node" "$hooks/../bin/ccr" "$@" 2>/dev/null; fi
}

# Reads the rest of the event and exits. The client reports a hook that leaves a large event unread.
skip_event() {
  exec cat >/dev/null
}

# Sets $stem to a name that no event in the spool has.
new_stem() {
  stem=$spool/$$
  while [ -e "$stem.json" ] || [ -e "$stem.tmp" ]; do stem=${stem}x; done
}

# The folder is private, as events hold prompts and file contents. Ingest reads STEM.tmp only once an empty STEM.json
# says that it is whole. Unlike a rename, that takes no process.
save_event() {
  { [ -d "$spool" ] || (umask 077 && mkdir -p "$spool"); } && new_stem && cat >"$stem.tmp" || return 1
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
  # From here on the event is on stdin, since an ingest may delete its file at any moment.
  exec <"$stem.tmp"
  true >"$stem.json"
}

# The spool passes 1 GiB (LIMITS.spoolBytes) only while ingest fails. Other hooks measure it only if the marker exists.
is_spool_full() {
  set -- "$spool"/*.json
  if [ -e "$1" ] && [ "$(du -sk "$spool" | cut -f 1)" -gt 1048576 ]; then
    touch "$state/spool-full"
  else
    [ ! -e "$state/spool-full" ] || rm -f "$state/spool-full"
    return 1
  fi
} 2>/dev/null

# A plugin cannot add an allow rule, so it approves the call here. That approves the whole command, which must
# therefore be one of ccr's and plain words alone. The patterns are for the command as JSON escapes it.
# `npm run docs` writes $allowed from ALLOWED_COMMANDS in lib/agents/claude/hook-list.ts.
allow_own_command() {
  plain='[ A-Za-z0-9_./=:@+,-]'
  single="'"'([^'"'"'"\\]|\\["\\nt])*'"'"
  double='\\"[^"\\$`!]*\\"'
  apostrophe="[\\][\\]'"
  arguments="( ($plain|$single|$double|$apostrophe)*)?"
  allowed="(ccr|claude-code-reviewer) (intent$arguments|live start|live reply$arguments|live ask$arguments|live answer$arguments|live feedback$arguments|review wait$arguments|review show$arguments)"
  grep -Eq "[{,]\"command\":\"($allowed)\"[,}]" || return 0
  echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'
}

find_state "${CLAUDE_PROJECT_DIR:-.}" || skip_event
spool=$state/spool

if [ "$event" = guard ] || [ "$event" = listen ]; then
  # shellcheck source=hooks/guard.sh
  . "$hooks/guard.sh"
  skip_event
fi

case $event in
  prompt | plan | edit | shell-start | shell-end)
    if [ -e "$state/spool-full" ] && is_spool_full; then
      [ "$event" != prompt ] || notify 'ccr: 1 GiB of edits wait to be recorded, so new ones are not saved. Run ccr doctor.'
      skip_event
    fi
    ;;
esac

if [ "$event" != subagent-start ] && ! save_event 2>/dev/null; then
  rm -f "$stem.tmp" 2>/dev/null
  case $event in
    session-start | stop) notify 'ccr: its state folder is full or read-only, so edits are not recorded. Run ccr doctor.' ;;
  esac
  skip_event
fi

case $event in
  prompt) start_baseline ;;
  shell-start)
    [ "$node" != plugin ] || allow_own_command
    await_baseline
    ;;
  shell-end) [ -z "$git_changed_files" ] || start_baseline ;;
  session-start | subagent-start | stop | subagent-stop | session-end)
    [ "$event" != session-start ] || start_baseline
    if ! find_node; then
      case $event in session-start | stop) notify "$no_node" ;; esac
    elif ! run_ccr hook "$event"; then
      case $event in session-start | stop) notify 'ccr: it failed to start, so edits wait to be recorded. Run ccr doctor.' ;; esac
    fi
    [ "$event" != subagent-start ] || skip_event
    [ "$event" != stop ] || is_spool_full
    ;;
esac
exit 0
