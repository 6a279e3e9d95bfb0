# shellcheck shell=sh disable=SC2154 # it shares its variables with the entry point
# Handles one event of an agent's, with its JSON on stdin. claude.sh and agent.sh set $event, $node, $hooks, $project
# and $reminder_file, and define copy_event, which copies stdin to $stem.tmp and sets $session and $edited.
# It only saves the event. Node starts when a session or an agent begins or ends, and for an edit only to recall a reason.
# A shell reads only as far as it runs, so what an edit waits for comes first.

# Shows the user a line, which must need no escaping in JSON. The model does not see it.
notify() {
  printf '{"systemMessage":"%s"}\n' "$1"
}

# Runs ccr. Its stderr is dropped, unless CCR_DEBUG=1 asks for the trace.
run_ccr() {
  if [ "${CCR_DEBUG-}" = 1 ]; then "$node" "$hooks/../bin/ccr" "$@"; else "$node" "$hooks/../bin/ccr" "$@" 2>/dev/null; fi
}

# Exits, and leaves the rest of the event to be read in the background. The client reports a large event that is unread.
skip_event() {
  exec 3<&0 >/dev/null 2>&1
  LC_ALL=C cat <&3 &
  exit 0
}

if [ "$event" = guard ] || [ "$event" = listen ]; then
  # shellcheck source=hooks/guard.sh
  . "$hooks/guard.sh"
  skip_event
fi

find_state "$project" || skip_event
spool=$state/spool stem='' recall='' turn='' background=''

# Sets $stem to a name that no event in the spool has.
new_stem() {
  stem=$spool/$$
  while [ -e "$stem.json" ] || [ -e "$stem.tmp" ]; do stem=${stem}x; done
}

# Ingest reads STEM.tmp only once STEM.json says that it is whole. Unlike a rename, that takes no process.
# The marker names the work tree, in case that is moved before the event is ingested.
finish_event() {
  printf '%s\n' "$root" "$git_dir" >"$stem.json"
}

# The folder is private, as events hold prompts and file contents.
save_event() {
  { [ -d "$spool" ] || (umask 077 && mkdir -p "$spool"); } && new_stem && copy_event || return 1
  # The start of the names of this session's files about its turn. It is empty under an agent that names no session.
  case $session in '' | *[!0-9A-Za-z_-]*) ;; *) turn=$state/turns/$session ;; esac
  if [ "$event" != edit ]; then
    [ -z "$turn" ] || [ -d "$state/turns" ] || mkdir "$state/turns"
    # shellcheck source=hooks/snapshot.sh
    . "$hooks/snapshot.sh"
  fi
  if [ -e "$state/recall-on" ] && [ -n "$turn" ]; then
    # shellcheck source=hooks/recall.sh
    . "$hooks/recall.sh"
  fi
  # From here on the event is on stdin, since an ingest may delete its file at any moment.
  exec <"$stem.tmp"
  finish_event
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

case $event in
  session-* | subagent-* | stop) ;;
  *)
    if [ -e "$state/spool-full" ] && is_spool_full; then
      [ "$event" != prompt ] || notify 'ccr: 1 GiB of edits wait to be recorded, so new ones are not saved. Run ccr doctor.'
      skip_event
    fi
    ;;
esac

if [ "$event" != subagent-start ] && ! save_event 2>/dev/null; then
  [ -z "$stem" ] || rm -f "$stem.json" "$stem.tmp" 2>/dev/null
  case $event in
    session-start | stop) notify 'ccr: its state folder is full or read-only, so edits are not recorded. Run ccr doctor.' ;;
  esac
  skip_event
fi

# scan.sh and approval.sh may name a function to run in the background. It starts only here, since inside a redirection
# the shell holds a copy of the client's pipe, which the client would wait for.
if [ -n "$background" ]; then
  (
    exec </dev/null >/dev/null 2>&1
    "$background"
  ) &
fi

# A hook has one reply, so a reminder that is due then waits for the next edit.
if [ -n "$recall" ] && find_node && recalled=$(run_ccr hook recall "$recall") && [ -n "$recalled" ]; then
  printf '%s\n' "$recalled"
  exit 0
fi

# A prompt fills TURN.remind. A declaration empties it, and so does the first edit, which prints the reminder.
if [ "$event" = edit ] || [ "$event" = edit-end ]; then
  if [ -n "$turn" ] && [ -s "$turn.remind" ] && true >"$turn.remind" && IFS= read -r reminder <"$state/$reminder_file"; then
    printf '%s\n' "$reminder"
  fi 2>/dev/null
  exit 0
fi

# A background task's result arrives as a prompt, but begins no turn.
arm_reminder() {
  [ -n "$turn" ] && [ ! -s "$turn.remind" ] || return 0
  LC_ALL=C grep -q '"prompt": *"<task-notification>' || echo due >"$turn.remind"
} 2>/dev/null

case $event in
  shell-* | powershell-start | tool-start | stop)
    # shellcheck source=hooks/repair.sh
    . "$hooks/repair.sh"
    ;;
esac

# A plugin that is installed in the middle of a session gets no session-start, so its first prompt makes up for that.
awaits_start() {
  [ "$node" = plugin ] && [ -n "$turn" ] && [ ! -e "$turn.started" ]
}

mark_started() {
  ! awaits_start || true >"$turn.started"
} 2>/dev/null

case $event in
  prompt)
    # The mark comes last, so that a start which the client cancels is tried again.
    if awaits_start; then (find_node && run_ccr hook late-start); fi
    mark_started
    arm_reminder
    save_baseline
    ;;
  # Writing the plan's own file may have used up the reminder.
  plan) arm_reminder ;;
  session-* | subagent-* | stop)
    [ "$event" != session-start ] || { mark_started; save_baseline; }
    if ! find_node; then
      case $event in session-start | stop) notify "$no_node" ;; esac
    elif ! run_ccr hook "$event"; then
      case $event in session-start | stop) notify 'ccr: it failed to start, so edits wait to be recorded. Run ccr doctor.' ;; esac
    fi
    [ "$event" != subagent-start ] || skip_event
    [ "$event" != stop ] || is_spool_full
    ;;
esac
