import { anyOf, type Cue } from "./cue.js";

const GROUP = "(?:repo|repository|project|codebase|code base|team|company|org|monorepo|lab|shop|house|workspace|stack)";
/** Matches the name of a tool or a construct, but not a word such as "this" or "that". */
const NAMED = "(?!(?:the|that|this|those|these|it|option|mine|yours)\\b)[a-z]\\S*";
const NORM = "(?:must|should|shall|ha(?:s|ve) to|needs? to|(?:is|are) (?:supposed|meant|expected|required) to)";
const PLACED =
  "(?:go(?:es)?|lives?|belongs?|stays?|sits?|comes? (?:from|with)|gets?|follows?|uses?|starts? with|ends? (?:in|with)|needs?|takes?|carr(?:y|ies)|requires?)";

/** Cues that a sentence says how to work from now on, rather than what to do in the current task. */
export const RULE_CUES: readonly Cue[] = [
  {
    name: "remember",
    weight: 2.5,
    type: "explicit",
    pattern: anyOf(
      "(?:add|make|set) (?:it |this |that )?(?:an? )?(?:rule|policy|convention)(?! (?:to|for|in)\\b)",
      "<remember(?! (?:when|what|which|how|where|me)\\b)",
      "(?:keep|bear) (?:this |that |it )?in mind|(?:do not|never) forget (?:that|this|it)|memori[sz]e",
      "(?:note|memo) (?:to (?:your)?self|for (?:later|yourself))|(?:make|take) a (?:mental )?note|worth (?:remembering|noting|knowing)",
      "(?:write|note|jot) (?:this|that|it) down|for (?:your notes|the record|future reference)|(?:you to|should) remember",
      "(?:add|put|save|store|write|commit|record|stick)\\b.{0,30} (?:to|in|into) (?:the |your |my |our )?(?:\\w+ )?(?:claude\\.md|agents\\.md|memory|notes|rules|instructions)",
      "(?:house|ground|new|golden|hard|general|standing|team|project|firm|one) (?:rule|instruction|order|request|preference|policy)s?|rule of thumb",
      "^(?:rule|policy|convention|reminder|note|important|preference)s? ?:",
    ),
  },
  {
    name: "from now on",
    weight: 2,
    pattern: anyOf(
      "now (?:or|and) (?:later|ever|always)|(?:apply|do|use) (?:it|that|this|the same) everywhere",
      "as a general \\w+|whenever (?:it|that|possible)|where(?:ver)? possible",
      "from (?:now|here|today|this point)(?: on(?:wards?)?| forward)?|(?:going|moving) forward|henceforth",
      "(?:in|for) (?:the )?future|next time|(?:all|any|every) future|future PLURAL|from the start next",
      "as a (?:general )?rule|in general|generally|as standard|(?:a|the|that|this) habit|for good|permanently",
      "(?:your|the|our) (?:default|standard|norm|template|model|pattern|baseline) (?:for|from|here|when)|your default",
      "make (?:that|this|it) (?:the|a|our|your) (?:default|standard|norm|rule|convention)",
      "(?:every|any|all|other|future|later) sessions?|not (?:just|only) (?:this|here|today|now|for this)|ever again",
      "(?:whatever|anything|everything|any \\w+) (?:else )?(?:that )?you (?:add|write|touch|create|make|do|generate|produce|build)",
    ),
  },
  {
    name: "every time",
    weight: 1.1,
    pattern: anyOf(
      "after (?:every|each) (?:step|\\w+ you)|(?:want|like|do (?:that|this|it)) (?:every|each) time|(?:not|only) (?:done|finished|complete|ready) (?:until|when|unless|once)",
      "<(?:always|never)(?! (?:would|thought|seen|heard|knew|been|mind))|(?:let'?s|please|use|to) (?:always|never)",
      "(?:we|you|i) (?:should |must |can |will |would |do )?(?:always|never)(?! (?:mind|really|get|see|said|saw|mix|forget|knew|heard|understood|\\w+ed\\b))",
      "(?:whenever|every time|each time|any time) (?:you|we|i (?:ask|say))|no exceptions?|without exception|at all times",
      "(?:when|if|before|after) (?:you|i (?:say|ask|tell|paste|give))(?! (?:are done|do (?:that|this|it)|go on|continue|get a|have (?:a|time)|can\\b|want|hit|click|press|scroll|open the|type|tap|think))",
      "<(?:when|before|after) \\w+ing",
      "(?:before|after|with|for|on|in) (?:every|each|any) (?:\\w+ )?(?:commit|push|pr|change|edit|merge|task|answer|reply|release|deploy|message|response)",
      "[,.] (?:always|ever|every time|each time|period|full stop)|^(?:always|ever|every (?:single )?time)[.!]*$",
    ),
  },
  {
    name: "always",
    weight: 0.5,
    pattern: anyOf("always|never|ever|by default|every time|each time|whenever|any ?more"),
  },
  {
    name: "keep doing",
    weight: 1.6,
    type: "praise",
    pattern: anyOf(
      "(?:one|style|format) to keep",
      "keep (?:doing|writing|using|that up|it up|it (?:that|this) way|them (?:like|coming|that|this))|(?:keep|stick) (?:to|with) (?:that|this|it|these)",
      "keep (?:that|this|the same) (?:style|format|pattern|approach|structure|habit|layout)|more (?:of|like) (?:that|this|these)",
      "(?:how|the way|the kind of \\w+|the level of \\w+) i (?:want|like)|continue (?:to do|doing|like|this way|that)",
      "do (?:that|this|it|them|the same|all \\w+)\\b.{0,20} (?:every|always|all|whenever|each|from|in all|for all)",
    ),
  },
  {
    name: "said before",
    weight: 1.3,
    type: "correction",
    pattern: anyOf(
      "you (?:keep|always|constantly|tend to|have a habit|continue to)|why do you|how many times|every single time",
      "(?:second|third|fourth|fifth|last|\\d+(?:nd|rd|th)) time (?:this|today|now|i|you|that|in)|(?:twice|three times) now",
      "(?:i|we) (?:have )?(?:already )?(?:told you|said (?:this|it|before)|been over|talked about|keep (?:having|telling|asking))",
      "(?:i am|getting) (?:tired|sick) of|(?:once|yet) again|^again|^\\S+(?: \\S+){0,3} again ?(?:\\.{2,}|\\?|!)|you \\w+(?:ed|t|e)\\b.{0,50} again",
    ),
  },
  {
    name: "prohibition",
    weight: 1.2,
    type: "guardrail",
    pattern: anyOf(
      "(?:do|does|will) not get (?:reviewed|merged|approved)|none of (?:this|that)|the worst thing",
      "you should not|(?:is|are) not (?:supposed|meant) to|needs? my|sacred|(?:stop and|always) (?:ask|talk|tell|check)|(?:ask|talk to|check with|tell) me (?:rather than|instead|if|when)",
      "you are not (?:to|supposed)|not something (?:you|we)|needs? a human|leave \\S+(?: \\S+){0,2} alone unless",
      "(?:has|have) no (?:place|business)|(?:is|are) a (?:hard )?no|(?:is|are) (?:my|a human'?s?|our) (?:job|call|decision)|not your (?:job|place|call)|read[ -]only",
      "did not appreciate|do not (?:do|pull) that again",
      "off[ -]limits|hands off|forbidden|banned|prohibited|no-go|a no-no|frowned|under no circumstances|do not ever",
      "(?:not|never) (?:allowed|acceptable|ok|okay|permitted|welcome|negotiable|optional|yours|your call|to be \\w+ed)|unacceptable|non-negotiable",
      "(?:must|may|shall) (?:not|never)|should never|stay (?:out of|away|off)|(?:nobody|no one) (?:\\w+s|should|may|is allowed)",
      "without (?:asking|checking|telling|my|me|permission|approval|confirm\\w*|running)|unless (?:i|asked|told|explicitly|you are)",
      "(?:ask|check with|confirm with|tell|warn|show) me\\b.{0,30} (?:before|first)|ask (?:before|first)|(?:get|need|needs) my (?:ok|approval|sign-off|go-ahead)",
      "(?:will not|would not|does not|never) (?:pass|get (?:past|through)|survive|fly)(?: code)? (?:review|here)|(?:get|gets|be) rejected in",
    ),
  },
  {
    name: "stop",
    weight: 1.1,
    type: "correction",
    pattern: anyOf(
      "<(?:stop|quit|avoid|no more|enough with|lay off|cut out) \\w+ing",
      "<(?:avoid|enough with)|^no more",
      "you (?:to |can )?stop \\w+ing",
    ),
  },
  {
    name: "do not",
    weight: 0.7,
    type: "guardrail",
    pattern: anyOf(
      "<do not(?! (?:worry|bother|know|think|mind|care|see|get|understand))",
      "<(?:skip|drop|cut|lose|spare me) the \\S+ (?:stuff|fluff|talk|intros?|preambles?|pleasantries|flattery)",
      "<no (?!(?:worries|problem|wait|idea|rush|thanks|luck|change|no|it|that|the|i|you|not|still|errors?|need|way|dice|clue|this)\\b)[a-z]\\S+",
    ),
  },
  {
    name: "this, not that",
    weight: 0.6,
    type: "correction",
    pattern: anyOf(
      "^not [a-z]\\S+[.,]?$",
      "(?:it is|is|are) \\S+(?: \\S+)? not (?!the |that|this|yet|sure)[a-z.]\\S*",
      "you (?:did|used|wrote|put|went with)",
      "(?:use|using|uses|prefer|with|via|through|run)\\b.{1,60}(?: not|,? never| instead of| rather than| over) (?!the (?:other|first|second|one))\\w+",
      "instead of|rather than",
      "\\w+, (?:not|never|no) (?!the |that|this|yet|sure|really|now|quite|more)[a-z.]\\S*",
    ),
  },
  {
    name: "use",
    weight: 0.4,
    pattern: anyOf(
      "<(?:only )?(?:use|prefer|stick (?:to|with)|go through|reach for|default to)(?! (?:the|that|this|option|it)\\b)",
    ),
  },
  {
    name: "no, use",
    weight: 0.9,
    type: "correction",
    pattern: anyOf(
      `^(?:no|nope|nah|wrong|actually)[,.!]* (?:please )?use ${NAMED}`,
      `<(?:do not|never) use ${NAMED}`,
      `i (?:said|told you) (?:to )?use ${NAMED}`,
    ),
  },
  {
    name: "good approach",
    weight: 1.5,
    type: "praise",
    pattern: anyOf(
      "(?:perfect|great|nice|good|excellent|exactly|right|love|like)(?: \\w+){0,2} (?:approach|pattern|style|structure|way to|way of)",
    ),
  },
  {
    name: "our way",
    weight: 1,
    type: "preference",
    pattern: anyOf(
      "how i (?:work|roll|do)|the way i (?:work|like)",
      "we (?:only |all |just |still |also |usually |already )?(?:use|write|keep|follow|prefer|name|put|run|deploy|ship|target|support|store|squash|rebase|pin|indent|call|treat|avoid|log|test|manage|do|go|stick|format|handle|wrap|prefix|version|commit|merge|build|work|return|spell|say|require|sign|tag|document|branch|release)(?! (?:not (?:have|know|need)|it|this|that)\\b)",
      "we (?:are|have) (?:still |all |now )?(?:on|an? \\w+ (?:shop|team|house)|using|standardi[sz]\\w+|our own|a (?:rule|policy|convention|wrapper|helper)|stuck (?:on|with)|pinned)",
      "we (?:have )?(?:moved|switched|migrated|dropped|stopped|ditched|retired|banned|agreed|settled|standardi[sz]ed|got rid|no longer)",
      `(?:this|the|our) (?:whole )?${GROUP} (?:is|uses|runs|has|follows|targets|does not|only|prefers|likes|wants|requires|standard)`,
      "(?:our|house|team|the|company|project) (?:\\w+ )?(?:conventions?|style ?guide|policy|standard|norm|practice)|(?:house|our) (?:style|pattern|approach|way)|(?:is|that is) the rule|how we (?:do|\\w+)|the way we",
    ),
  },
  {
    name: "in this project",
    weight: 0.7,
    pattern: anyOf(
      "(?:as|like|with) the rest of the \\w+|^our \\w+",
      "in our \\w+|on (?:any|all) of our|\\w+ here (?:is|are|use|uses|go|run|runs|get|have)",
      `(?:in|on|for|across|throughout|at|around) (?:this|our|the whole|the entire|the|my|all my|any) ${GROUP}s?`,
      "around here|(?:repo|project|team|company)[ -]wide|across the board|throughout|on (?:our|my|this) (?:machines?|laptops?|box)",
    ),
  },
  { name: "ours", weight: 0.3, pattern: anyOf("any", "here|our|we|everywhere|anywhere|nowhere") },
  {
    name: "taste",
    weight: 1,
    type: "preference",
    pattern: anyOf(
      "i would sooner|i am (?:an? (?:beginner|novice|junior|senior)|new to|colou?r ?blind|dyslexic|not a native)",
      "i (?:really |much |generally |usually |strongly |would |just |do )*(?:prefer|rather|hate|dislike|can not stand)|my (?:preference|style|taste)|pet peeve|not a fan of",
      "i (?:really )?(?:like|want|expect|need) (?:my |all |every |our )?(?:PLURAL|you to (?:always|never|stop|ask|keep))|i like (?:to|it when|having|seeing)",
      "i do not (?:ever )?(?:like|want|need) (?!(?:it|this|that)\\b)\\w+|drives? me|annoys? me",
    ),
  },
  {
    name: "all of a kind",
    weight: 0.7,
    type: "preference",
    pattern: anyOf(
      "one \\w+ per \\w+|^(?:\\S+ ){1,3}only[.!]*$|for (?:any|all|every)",
      "PLURAL all \\w+|(?:anything|any \\w+) without",
      `<(?:every|each|all|any|new|everything|anything|nothing)\\b.{0,50} (?:${NORM}|${PLACED}|is|are)`,
      "<for (?:anything|any|all|every|new|PLURAL)",
      "everything (?:goes|is|runs|lives)|(?:all|any|every) new",
    ),
  },
  {
    name: "general statement",
    weight: 0.7,
    type: "preference",
    pattern: anyOf(
      `<(?:our |the )?(?:[\\w./-]+ ){0,3}PLURAL (?:here |always |only |all |never |(?:in|for|to|on) \\S+ (?:\\S+ )?)?(?:${NORM}|can be|end in|take|wrap|carry|run|go|live|belong|stay|follow|use|start with|get|come|need|are (?!not |still |all )(?:\\w+ed|always|never|like|in|for|only|kept|written|done|built|run|\\S+[_-]\\S+|\\w*case))`,
      "<(?:keep|write|put|name|prefix|wrap|mark|sort|group|pin|store|squash|spell|format|log|return|give|leave) (?:all |your |new |every |our )?(?!the |it |this |that |an? |me )(?:[\\w-]+ )?PLURAL",
      "(?:goes|go|lives?|belongs?) (?:in|under|through|next to|into|via|behind|at the)",
    ),
  },
  {
    name: "norm",
    weight: 0.3,
    pattern: anyOf(
      "unless|can not be|at most|max|wherever",
      NORM,
      "only|mandatory|required|make sure|otherwise|by hand|manually|directly",
    ),
  },
  {
    name: "way of working",
    weight: 0.35,
    pattern: anyOf(
      "(?:answer|reply|respond|talk|speak)(?: to)?(?: me)? in|jargon|assertions|test names",
      "commit messages?|commits|prs|pr (?:titles?|descriptions?)|branch(?:es| names?)|changelog|docstrings?|comments|naming|imports|exports|indent\\w*|tabs|semicolons|quotes|type hints",
      "(?:camel|snake|kebab|pascal)[ _-]?case|linter|formatter|package manager|test runner|dependencies|migrations|generated|vendored|secrets|force[ -]push\\w*",
      "(?:your )?(?:answers|replies|responses|explanations|summaries)|emojis?|recap|preamble|apologi[sz]\\w+|spelling",
    ),
  },
  {
    name: "retired",
    weight: 0.7,
    type: "correction",
    pattern: anyOf(
      "(?<!if )there (?:is|are) no \\w+|(?:does|handles|manages|owns) .{1,30} for us",
      "(?:is|are) (?:deprecated|legacy|frozen|dead|gone|read-only|not a thing|not used|not installed|(?:auto-?)?generated|being phased out)|ripped out|source of truth|that is what \\S+(?: \\S+){0,3} (?:is|are) for",
    ),
  },
  {
    name: "for your information",
    weight: 0.5,
    pattern: anyOf(
      "fyi|heads[ -]up|(?:just )?so you know|for context|btw|by the way|note that|be aware|you should know",
    ),
  },

  // The rest are weak signs of grammar. A rule tends to be a whole sentence about things in general, with its reason.
  { name: "whole sentence", weight: 0.45, pattern: /^(?:\S+ ){4}/ },
  { name: "no particular thing", weight: 0.25, pattern: /^(?!.*\b(?:the|this|that|it|these|those)\b)(?:\S+ ){3}/ },
  { name: "second thought", weight: 0.15, pattern: /\S+ \S+ \S+[,;:] \S+ \S+ \S|\b(?:because|since|so)\b/ },
  { name: "to you", weight: 0.2, pattern: anyOf("you|your|yourself|myself") },
  {
    name: "order of work",
    weight: 0.4,
    pattern: anyOf(
      "first,? (?:and )?then|before|as you go|along with|in the same (?:commit|pr)|(?:its|their) own|separate",
    ),
  },
];
