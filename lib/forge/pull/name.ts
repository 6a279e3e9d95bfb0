/** How a person named a pull request. */
export interface PullName {
  /** Null stands for that of the current branch. */
  number: number | null;
  /** For one that was named by its web address: that of its repository. */
  repositoryUrl?: string;
}

const BY_NUMBER = /^(?:#|(?:pr|pull request)(?:\s*#|\s+))(\d{1,9})$/i;
const BY_ADDRESS = /^(https?:\/\/\S+?)\/pulls?\/(\d{1,9})(?:[/?#]\S*)?$/i;

/** `#12`, `PR #12`, `PR 12`, a web address, or `PR` alone. Null for any other target. */
export function parsePullName(target: string): PullName | null {
  const text = target.trim();
  const [, repositoryUrl, inAddress] = BY_ADDRESS.exec(text) ?? [];
  if (inAddress) return { number: Number(inAddress), repositoryUrl };
  const number = BY_NUMBER.exec(text)?.[1];
  if (number !== undefined) return { number: Number(number) };
  return /^pr$/i.test(text) ? { number: null } : null;
}
