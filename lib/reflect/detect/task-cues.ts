import { anyOf, type Cue } from "./cue.js";

/** Marks an instruction as temporary. It counts against the whole prompt, whichever sentence holds it. */
export const ONE_OFF: Cue = {
  name: "one-off",
  weight: -1.6,
  pattern: anyOf(
    "for (?:now|today|the moment|the time being|the demo|a (?:sec|second|minute|moment|bit))|right now|at the moment|temporar(?:y|ily)",
    "(?<!not )(?<!not just )(?<!not only )(?:this (?:once|time)|just (?:for )?(?:this|here|today|once))|one[ -]off|throwaway|(?:as|is) an exception",
    "(?<!not )(?<!not just )(?<!not only )(?:for|in|on) (?:this|that) (?:one|pr|task|run|commit|ticket|case|branch|test|file|script|function|spike|demo|prototype|change|dialog|page|fix|hotfix)",
    "(?:not|do not \\w+(?: \\w+){0,4}) yet|until (?:i|we|tomorrow|the \\w+ is)|tonight|this (?:morning|afternoon)|today only|only today",
  ),
};

/** Cues that a sentence is about the current task: a bug, a feature, a question, or small talk. */
export const TASK_CUES: readonly Cue[] = [
  {
    name: "question",
    weight: -2,
    pattern: anyOf(
      "^(?:is it true|would you (?!mind|please|stop)|should \\w+).*\\?$",
      "^why did you",
      "^(?:(?:can|could) you |please )?explain",
      "^(?:(?:so|and|but|ok|hey|hmm|wait|also|btw|quick q\\w*)[,:]? )?(?:what|which|where|who|how (?:do|does|can|come|would|should|is)|why (?:does|is|did (?!you)|do (?!you)|are (?!you)|would|can)|(?:is|are|does|did|was|has) (?:it|there|this|that|the|we|our|\\w+(?=.*\\?))|(?:should|do|can|could|would|shall) (?:we|i|it|this|that)|do you|would \\w+ be)",
      "just curious|i wonder|wondering|walk me through|any idea",
    ),
  },
  {
    name: "fault",
    weight: -0.7,
    pattern: anyOf(
      "(?<!you )keeps \\w+ing|but it|it (?:says|shows|should|just)|disappear\\w*|stuck|twice|randomly|sometimes|when i (?!say|ask|tell)|every time i (?!say|ask)|bug|error:",
      "(?:does|do|did|is|are|will) not (?:work|load|render|show|open|close|start|fire|save|update|appear|compile|respond|display|refresh|return)\\w*",
      "crash(?:es|ed|ing)?|broken|hangs?|freezes|times out|throws|blank|undefined|is failing|fails (?:with|on|when|in)|flaky|[45]0[0-4]s?",
      "still (?:\\w+ing|fails|shows|get|the same|not|no|wrong|red)|i (?:get|see|got|am getting|am seeing)|stopped working|since (?:the|yesterday|we|this)",
      "(?<!you )(?<!we )(?:always|never) (?!use|goes|gets a)(?:\\w+[a-rt-z]s|\\w+ed)|(?:is|are) (?:always )?(?:empty|null|missing|off by|slow)",
    ),
  },
  {
    name: "feature",
    weight: -0.6,
    pattern: anyOf(
      "(?:can|could) you (?:change|fix|add|make) (?:that|it|this)",
      "^(?:(?:please|now|ok|next|also|then|can you|could you|let'?s),? ){0,2}(?:add|create|build|implement|write|make|generate|set up|change|rename|move|remove|delete|replace|convert|migrate|refactor|update|fix|bump|upgrade|show|hide|extract|port|swap|switch|find|investigate|look|draft|split) (?!(?:sure|it a|that the|this the|a habit|a note|to)\\b)",
      "we (?:need|want) (?:an?|to add|to build)|i (?:need|want|would like) an?",
      "users?(?! ?-?facing)|customers?|button|modal|page|screen|dropdown|banner|sidebar|checkbox|dialog|tooltip|spinner|navbar|footer|admins?",
    ),
  },
  {
    name: "this one",
    weight: -0.5,
    pattern: anyOf(
      "i said",
      "i meant|the other|that one|this one|(?:first|second|third|last|previous) (?:one|option|approach|version|edit)|option \\w|line \\d+|\\d+ ?px",
      "undo|revert|roll back|go back|put it back|try again|wrong (?:file|branch|one|folder|directory|function)|wait|hold on|scratch that",
    ),
  },
  {
    name: "small talk",
    weight: -0.8,
    pattern: anyOf(
      "do not mind|thinking out loud|i should",
      "thanks?|thank you|sorry|good morning|hello|i see|no idea|makes sense|^(?:wow|phew|haha)",
      "never ?mind|my bad|either way|up to you|you pick|your call|take your time|(?:i|would have) never (?:would|knew|thought|guessed|noticed)|as always|brb",
    ),
  },
  {
    name: "one thing",
    weight: -0.35,
    pattern: anyOf(
      "(?:fix|leave|push|touch|run|do|handle|commit|merge|delete) (?:it|that|this)",
      "(?:make|move|change|put|call|rename) (?:it|that|this)|there[.?]*$",
      "^(?:(?:ok|no|nope|hmm|so|and|actually|now|well|oh),? )*(?:it|that|this|these|those|the)",
      "(?:is|are) (?!nothing|something|anything)\\w+ing",
    ),
  },
  {
    name: "one time",
    weight: -0.35,
    pattern: anyOf(
      "i need to|we will|she|he",
      "was|were|(?<!from )now|today|yesterday|tomorrow|later|earlier|i (?:just |have )?(?:\\w+ed|am|think|guess)|let'?s(?! always| never)",
    ),
  },
  { name: "one number", weight: -0.25, pattern: /(?<![\w.-])\d/ },
  { name: "question mark", weight: -0.3, pattern: /\?$/ },
];
