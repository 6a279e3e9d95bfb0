# shellcheck shell=sh disable=SC2154,SC2034 # it shares its variables with claude.sh
# A shell command's payload does not say what it changed. These functions keep, beside an event, what ingest needs to
# find out; lib/events/snapshot.ts reads it. The copies go when the event is ingested.

copies=0 git_changed_files=

# Notes that the file $1 is missing, or copies its first 512 KiB (LIMITS.snapshotBytes). Fails after $2 copies.
copy_file() {
  # Ingest drops every sensitive file. The commonest are not even copied.
  case $1 in */.env* | *.env | *.pem | *.key | */.ssh/* | */secrets/* | */.git/*) return 0 ;; esac
  if [ -f "$1" ] && [ ! -L "$1" ]; then
    copies=$((copies + 1))
    head -c 524288 "$1" >"$stem.$copies" && printf '%s %s\n' "$copies" "$1"
  elif [ ! -e "$1" ] && [ ! -L "$1" ]; then
    printf '%s %s\n' - "$1"
  fi
  [ "$copies" -lt "$2" ]
}

# Prints the event's folder, then each word of its command that may be a path.
command_words() {
  awk '
    function field(name, text) {
      if (!match(json, "\"" name "\": *\"")) return ""
      text = substr(json, RSTART + RLENGTH, 8000)
      if (name == "cwd" && text ~ /^[A-Za-z]:\\\\/) gsub(/\\\\/, "/", text)
      gsub(/\\\\/, " ", text); gsub(/\\"/, "\047", text); gsub(/\\[nt]/, ";", text)
      sub(/".*/, "", text)
      return text
    }
    function offer(word) {
      if (word != "" && word !~ /^-|[$;]/ && !seen[word]++ && ++offered <= 100) print word
    }
    { json = json $0 }
    END {
      print field("cwd")
      command = field("command")
      count = split(command, words, /[ ;&|<>()=,\047]+/)
      for (i = 1; i <= count; i++) if (words[i] == "cd") print "cd " words[++i]; else offer(words[i])
      count = split(command, words, "\047")
      for (i = 2; i <= count; i += 2) if (length(words[i]) < 200) offer(words[i])
    }' "$stem.tmp"
}

# Copies the files that the command names, so the cost follows the command and not the size of the project.
# Sets $git_changed_files if git may have changed files, which calls for a new baseline.
snapshot_command() {
  command_words >"$stem.words" || return 0
  {
    IFS= read -r cwd
    folder=${cwd:-$PWD}
    while IFS= read -r word; do
      case $word in
        'cd /'* | 'cd '?:/*) folder=${word#cd } ;;
        'cd '*) [ ! -d "$folder/${word#cd }" ] || folder=$folder/${word#cd } ;;
        checkout | switch | restore | reset | stash | pull | merge | rebase | cherry-pick | revert | am) git_changed_files=yes ;;
        /* | ?:/*) copy_file "$word" 20 || break ;;
        *' '* | *..*'*'*) copy_file "$folder/$word" 20 || break ;;
        *) for path in "$folder"/$word; do copy_file "$path" 20 || break 2; done ;;
      esac
    done
  } <"$stem.words" >"$stem.names"
  return 0
}

snapshot_head() {
  git -C "${cwd:-$root}" rev-parse --show-toplevel --quiet --verify HEAD >"$stem.head"
}

# Copies what the user has changed so far, so that a later command is not credited with it. The prompt does not wait.
start_baseline() {
  [ -n "$git_dir" ] || return 0
  new_stem
  echo '{"ccr":"baseline"}' >"$stem.tmp" && : >"$state/baseline-running" || return 0
  (
    snapshot_head
    GIT_OPTIONAL_LOCKS=0 git -C "$root" status --porcelain -z --no-renames --untracked-files=all \
      --ignore-submodules >"$stem.status" || rm -f "$stem.status"
    tr '\0' '\n' <"$stem.status" | while IFS= read -r line; do
      copy_file "$root/${line#???}" 100 || break
    done >"$stem.names"
    mv "$stem.tmp" "$stem.json"
    rm -f "$state/baseline-running"
  ) </dev/null >/dev/null 2>&1 &
}

# A model takes longer to answer than the baseline takes, so this rarely waits, and never for more than a second.
await_baseline() {
  for _ in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do
    [ -e "$state/baseline-running" ] || return 0
    sleep 0.05
  done 2>/dev/null
  rm -f "$state/baseline-running"
}
