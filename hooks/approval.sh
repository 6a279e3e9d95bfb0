# shellcheck shell=sh disable=SC2154,SC2034,SC3013 # it shares its variables with snapshot.sh, and every sh in use has -nt
# No hook fires when a person approves a call, and they may save a file between the scan and then. So from the request
# for approval to the call's end, a background loop spools an event whenever other files have changed. Ingest learns from
# the call's duration which of those came before it really began.

# Prints the files that have changed since the request. In a large work tree it looks only at those that the call names.
print_changed_files() {
  {
    printf '%s\n' "$named"
    [ -z "$top" ] || git_status | tr '\0' '\n' | while next_listed_file; do printf '%s\n' "$path"; done
  } | while IFS= read -r path; do [ ! "$path" -nt "$waiting" ] || printf '%s\n' "$path"; done
}

# It looks twice a second, and after two minutes less often. It ends when $waiting is emptied, or with the agent.
watch_files() {
  looks=0 count=0 pause=0.5 reported=''
  while sleep "$pause" && read -r watcher <"$waiting" && [ "$watcher" = $$ ] && kill -0 "$PPID"; do
    [ $((looks += 1)) -lt 240 ] || pause=2
    changed=$(print_changed_files)
    [ "$changed" != "$reported" ] || continue
    reported=$changed
    new_stem
    echo '{"ccr":"changed"}' >"$stem.tmp" && printf '%s\n' "$changed" >"$stem.changed" && finish_event
  done
}

start_watching() {
  named=$(cut -d ' ' -f 2- "$stem.names")
  top=$(git -C "${cwd:-$root}" rev-parse --show-toplevel)
  [ -z "$top" ] || [ -z "$(print_large_index)" ] || top=
  echo $$ >"$waiting" && background=watch_files
}
