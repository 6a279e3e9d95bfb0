# shellcheck shell=sh disable=SC2154 # it shares its variables with git.sh
# Reads what post-commit needs from git while Node starts, which takes longer than git does. lib/git/prefetch.ts uses a
# result only for the very same command, so if these drift from lib/git, that only costs time.

# The settings and the environment are those that lib/git/run.ts pins.
pinned_git() {
  [ "$1" != diff-tree ] || { shift && set -- diff-tree --ignore-submodules=none "$@"; }
  git -C "$root" -c color.ui=false -c log.showSignature=false -c i18n.logOutputEncoding=UTF-8 \
    -c color.diff=false -c core.useReplaceRefs=true -c core.bigFileThreshold=512m "$@"
}

# run_git INPUT ARGUMENTS: prints the arguments, the input, git's output and its exit status, each followed by LF NUL NUL.
run_git() {
  input=$1
  shift
  printf '%s\n\0\0' "$*" "$input"
  printf '%s' "$input" | pinned_git "$@"
  printf '\n\0\0%s\n\0\0' "$?"
}

prefetch() {
  unset GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_PREFIX GIT_DIFF_OPTS GIT_CONFIG GIT_ATTR_SOURCE GIT_NAMESPACE \
    GIT_GRAFT_FILE GIT_SHALLOW_FILE GIT_NO_REPLACE_OBJECTS GIT_REPLACE_REF_BASE GIT_EXTERNAL_DIFF GIT_REDIRECT_STDOUT \
    GIT_REDIRECT_STDERR
  export GIT_INDEX_FILE="$git_dir/ccr-no-index"
  run_git '' config -z --get-regexp '^(blame|ccr|filter)\.'
  run_git '' diff-tree -r --raw -z --no-abbrev -M -l2000 --no-ext-diff --root --always --no-notes \
    '--format=%H%n%P%n%an%n%aI%n%ct%n%s%n%cn <%ce>' HEAD --
  find_head
  run_git "refs/notes/claude-intent
$(note_places refs/notes/claude-intent "$value")
" -c core.bigFileThreshold=8388608 cat-file --batch --buffer
  # Both sides of the changed files, unless they are many or large: Node reads only those that have an entry.
  printf 'blobs\n\0\0'
  pinned_git diff-tree -r --root --no-commit-id HEAD -- |
    awk '{ ids = ids $3 "\n" $4 "\n" } NR > 100 { exit } END { if (NR <= 100) printf "%s", ids }' |
    pinned_git -c core.bigFileThreshold=1m cat-file --batch --buffer | head -c 2000000
} 2>/dev/null
