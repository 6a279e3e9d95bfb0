# shellcheck shell=sh disable=SC2154 # it shares its variables with git.sh
# Runs post-commit's first three git commands while Node starts, which takes longer than they do. lib/git/prefetch.ts
# uses a result only for the very same command, so if these drift from lib/git, that only costs time.

# run_git INPUT ARGUMENTS: prints the arguments, the input, git's output and its exit status, each followed by LF NUL NUL.
run_git() {
  input=$1
  shift
  printf '%s\n\0\0' "$*" "$input"
  [ "$1" != diff-tree ] || { shift && set -- diff-tree --ignore-submodules=none "$@"; }
  # The settings and the environment are those that lib/git/run.ts pins.
  printf '%s' "$input" | git -C "$root" -c color.ui=false -c log.showSignature=false -c i18n.logOutputEncoding=UTF-8 \
    -c color.diff=false -c core.useReplaceRefs=true -c core.bigFileThreshold=512m "$@"
  printf '\n\0\0%s\n\0\0' "$?"
}

prefetch() {
  unset GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_PREFIX GIT_DIFF_OPTS GIT_CONFIG GIT_ATTR_SOURCE GIT_NAMESPACE \
    GIT_GRAFT_FILE GIT_SHALLOW_FILE GIT_NO_REPLACE_OBJECTS GIT_REPLACE_REF_BASE GIT_EXTERNAL_DIFF GIT_REDIRECT_STDOUT \
    GIT_REDIRECT_STDERR
  export GIT_INDEX_FILE="$git_dir/ccr-no-index"
  run_git '' config -z --get-regexp '^(ccr|filter)\.'
  run_git '' diff-tree -r --raw -z --no-abbrev -M -l2000 --no-ext-diff --root --always --no-notes \
    '--format=%H%n%P%n%an%n%aI%n%ct%n%s%n%cn <%ce>' HEAD --
  find_head
  run_git "refs/notes/claude-intent
$(note_places refs/notes/claude-intent "$value")
" -c core.bigFileThreshold=8388608 cat-file --batch --buffer
} 2>/dev/null
