/** Each pair is a pattern for file names, and one that captures the name of a public function or class. */
const DECLARATIONS: [RegExp, RegExp][] = [
  [
    /(?<!\.d)\.[cm]?[jt]sx?$/,
    /^export (?:default )?(?:abstract |async )?(?:(?:function\*? ?|class )([\w$]+)|const ([\w$]+)(?=.*(?:=>|= (?:async )?function)))/,
  ],
  [/\.py$/, /^(?:async def|def|class) ([A-Za-z]\w*)/],
  [/\.go$/, /^func (?:\([^)]*\) )?([A-Z]\w*)/],
  [/\.rs$/, /^\s*pub (?:const |async |unsafe )*fn (\w+)/],
  [/\.(java|cs)$/, /^\s*public (?:[\w<>[\],.?]+ ){0,6}?(?:(?:class|record) (\w+)|(\w+)\()/],
  [/\.php$/, /^\s*(?:(?:final |abstract )?class (\w+)|public (?:static )?function ([A-Za-z]\w*))/],
];

/** Returns the name of the public function or class that a line declares, or null. */
export function publicNameIn(path: string, line: string): string | null {
  const match = DECLARATIONS.find(([files]) => files.test(path))?.[1].exec(line);
  return match?.[1] ?? match?.[2] ?? null;
}
