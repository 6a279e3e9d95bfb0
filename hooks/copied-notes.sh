# shellcheck shell=sh
# With notes.rewriteRef set, git copies a rewritten commit's whole note just before post-rewrite runs, whether or not
# the new commit has those lines. After `rebase --skip` it even lands on the commit below. This takes that copy back;
# ccr then carries over the entries that still match.
if [ -n "${GIT_NOTES_REWRITE_REF-}" ] || git config --get notes.rewriteRef >/dev/null; then
  copy=$(git log -1 --no-show-signature --no-notes --format='%H %s' refs/notes/claude-intent --)
  case ${copy#* } in
    "Notes added by 'git commit --amend'" | "Notes added by 'git notes copy'" | "Notes added by 'git rebase'")
      git update-ref refs/notes/claude-intent "${copy%% *}^" "${copy%% *}"
      ;;
  esac
fi 2>/dev/null </dev/null
