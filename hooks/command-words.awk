# Reads the payload of a shell command or an MCP call, for snapshot.sh. It prints the folder; then a line with the
# subagent's id or "main", and the call's traits; then each word that may be a path. The traits are "declares" if it runs
# ccr intent, "moves" if it may move, copy or delete a folder, and "writes" unless it plainly only reads.
# A mistake here costs time or leaves a gap. lib/intent/record/shell-effects.ts decides what the call is credited with.

# The start of the first string called `name` in `source`, with \001 for a backslash and \002 for a double quote.
function field(source, name, text) {
  if (!match(source, "\"" name "\": *\"")) return ""
  text = substr(source, RSTART + RLENGTH, 8000)
  gsub(/\\\\/, "\001", text); gsub(/\\"/, "\002", text)
  sub(/".*/, "", text)
  return text
}

function asPath(text) {
  gsub(/\001/, "/", text)
  return text
}

function offer(word) {
  if (word != "" && word !~ /^-|[$;]/ && (word ~ /^cd / || !seen[word]++) && ++offered <= 100) paths[offered] = word
}

function onlyReads(command, parts, count, i, part) {
  if (length(command) > 7000) return 0
  gsub(/\001'|'[^']*'|\002[^\002]*\002/, "x", command)
  gsub(/[0-9]?>(&[0-9]| *\/dev\/null| *\$null)/, "", command)
  if (command ~ /[>`]|\$\(|-exec|-delete|-i[ .]|in-?place/) return 0
  count = split(tolower(command), parts, /[;&|]+|\\n/)
  for (i = 1; i <= count; i++) {
    part = parts[i] " "
    sub(/^ +/, "", part)
    if (part ~ /^(git (add|blame|branch|commit|diff|fetch|grep|log|ls-files|push|rev-parse|show|status)|sed -n) /) continue
    if (part !~ /^$|^(cat|ccr|cd|claude-code-reviewer|cut|diff|echo|find|grep|head|jq|ls|mkdir|pwd|rg|sleep|sort|tail|tree|uniq|wc|which|(get|select)-[a-z]+) /) return 0
  }
  return 1
}

function readCommand(command, words, count, i) {
  declares = command ~ /(ccr|claude-code-reviewer)(\.cmd)? +intent /
  moves = tolower(command) ~ /(^|[^a-z]|\\n)(cp|mv|rm|rsync|del|ren|copy|move|remove|rename)[ -]/
  writes = !onlyReads(command)
  gsub(/\001/, tool == "PowerShell" ? "/" : " ", command); gsub(/\002/, "'", command); gsub(/\\[nt]/, ";", command)
  count = split(command, words, /[ ;&|<>()=,']+/)
  for (i = 1; i <= count; i++) if (words[i] == "cd" || words[i] == "Set-Location") offer("cd " words[++i]); else offer(words[i])
  count = split(command, words, "'")
  for (i = 2; i <= count; i += 2) if (length(words[i]) < 200) offer(words[i])
}

function readToolInput(input, key) {
  moves = tolower(tool) ~ /move|rename|copy|delete/
  writes = tool !~ /__(get|list|read|search|find|fetch|query)[A-Z_-]/ || tool ~ /[Rr]eplace/
  key = "[A-Za-z_]*([Pp]ath|[Ff]ile|[Ff]ile_?[Nn]ame|source|destination)"
  for (; offered < 20 && ++tried < 40 && match(input, "\"" key "\": *\""); input = substr(input, 2)) {
    input = substr(input, RSTART)
    offer(asPath(field(input, key)))
  }
}

{ json = json $0 }

END {
  tool = field(json, "tool_name")
  if ((folder = field(json, "dir_path")) != "") offer("cd " asPath(folder))
  if (tool ~ /^mcp__/) readToolInput(substr(json, index(json, "\"tool_input\""))); else readCommand(field(json, "command"))
  print asPath(field(json, "cwd"))
  subagent = field(json, "agent_id")
  print (subagent ~ /^[0-9A-Za-z_-]+$/ ? subagent : "main") (declares ? " declares" : "") (moves ? " moves" : "") (writes ? " writes" : "")
  for (i = 1; i in paths; i++) print paths[i]
}
