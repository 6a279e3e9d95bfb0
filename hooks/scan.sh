# shellcheck shell=sh disable=SC2154,SC2034,SC3013 # it shares its variables with snapshot.sh, and every sh in use has -nt
# Before and after a call that may write, a scan lists and copies the files of $top that differ from the commit. So the
# call is not credited with what a person saved before it. In a large work tree the scan runs in the background, beside
# the call, and keeps only what file times prove to be from before the hook returned.
#
# STEM.scan exists if a scan was due, and is not empty while it runs in the background. STEM.status is its list.

# Prints the path of the index of $top if that is over 2 MiB, which is about 20,000 files. Call it in a subshell.
print_large_index() {
  find_state "$top"
  LC_ALL=C exec find "$git_dir/index" -size +4096
}

git_status() {
  LC_ALL=C GIT_OPTIONAL_LOCKS=0 git -C "$top" status --porcelain -z --no-renames --untracked-files=all --ignore-submodules
}

# Sets $path from the next line of git_status's output, with NUL turned into LF. Ingest takes no list of over 5,000.
next_listed_file() {
  IFS= read -r line && [ $((count += 1)) -le 5000 ] && path=$top/${line#???}
}

# Whether the file $1 is as it was when the hook noted the commit. A move or a deletion shows in a folder above it.
is_settled() {
  while [ "${#1}" -ge "${#top}" ]; do
    [ ! -e "$1" ] || [ "$stem.head" -nt "$1" ] || return 1
    set -- "${1%/*}"
  done
}

# Copies the files of the lines on stdin, but not those that are older than this session's last list. The file $listed
# has the time of that list's event. Fails if a copy may be from after the hook returned.
copy_listed_files() {
  if [ -z "$turn" ] || ! IFS= read -r listed_top <"$listed" || [ "$listed_top" != "$top" ]; then listed_top=; fi
  status=0 count=0
  while next_listed_file; do
    # A list that another hook has just made is ingested after this one, so it does not count.
    if [ -n "$listed_top" ] && [ ! -L "$path" ] && [ -f "$path" ] && [ "$listed" -nt "$path" ] && [ "$stem.tmp" -nt "$listed" ]; then
      printf '= %s\n' "${line#???}"
    elif copy_file "$path" 120; then
      if [ -z "$background" ] || is_settled "$path"; then printf '%s %s\n' "$copy" "$path"; else status=1; fi
    fi
  done
  return "$status"
}

copy_all() {
  [ ! -s "$stem.status" ] || LC_ALL=C tr '\0' '\n' <"$stem.status" | copy_listed_files >>"$stem.names"
}

# A call that has committed or stashed by now has hidden from git what was uncommitted before it.
is_list_sound() {
  [ -z "$background" ] || [ "$event" = shell-end ] || [ "$stem.head" -nt "$large_index" ]
}

scan() {
  listed=$turn.listed-${top##*/}
  if ! git_status >"$stem.status" || ! is_list_sound; then
    rm -f "$stem.status"
  elif copy_all && [ -n "$turn" ]; then
    # The event is gone if ingest gave up on this scan, and then the next list must copy everything.
    { printf '%s\n' "$top" >"$listed" && LC_ALL=C touch -r "$stem.tmp" "$listed"; } || true >"$listed"
  fi
  true >"$stem.scan"
}

# Whether the call is about to make an edit that would have no reason if the call overtook the scan: it is the first
# that may write since a declaration, or it names more files than were copied.
must_wait() {
  [ "$event" != shell-end ] || return 1
  if [ -n "$turn" ] && [ -s "$turn.declared" ]; then true >"$turn.declared" && return 0; fi
  case $traits:$names_folder in *moves*:yes) return 0 ;; esac
  [ "$copies" -ge 20 ]
}

# Calls may follow each other faster than their scans end. At most two scans run at once, and any other is left out.
has_room_to_scan() {
  running=0
  for marker in "$spool"/*.scan; do [ ! -s "$marker" ] || running=$((running + 1)); done
  [ "$running" -lt 2 ]
}

start_scan() {
  IFS= read -r top <"$stem.head" || return 0
  large_index=
  must_wait || large_index=$(print_large_index)
  if [ -z "$large_index" ]; then
    scan
  elif has_room_to_scan; then
    echo running >"$stem.scan" && background=scan
  else
    true >"$stem.scan"
  fi
}
