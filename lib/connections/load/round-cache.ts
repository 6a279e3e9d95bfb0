import type { FileLoader } from "./file-loader.js";

interface CachedResult {
  value: unknown;
  /** Infinity for a result that missed nothing. */
  staleInRound: number;
}

/** Caches results that depend on files. One that missed a file is kept only until more files are loaded. */
export class RoundCache {
  private readonly bySubject = new Map<object, Map<string | number, CachedResult>>();

  constructor(private readonly loader: FileLoader) {}

  /** The result for `key` about `subject`. While `compute` runs, the same request gets `meanwhile`, if that is given. */
  get<V>(subject: object, key: string | number, compute: () => V, meanwhile?: V): V {
    const { loader, bySubject } = this;
    let results = bySubject.get(subject);
    if (!results) bySubject.set(subject, (results = new Map<string | number, CachedResult>()));
    const known = results.get(key);
    if (known && loader.round < known.staleInRound) {
      if (known.staleInRound !== Infinity) loader.misses++;
      return known.value as V;
    }
    if (meanwhile !== undefined) results.set(key, { value: meanwhile, staleInRound: Infinity });
    const before = loader.misses;
    const value = compute();
    results.set(key, { value, staleInRound: loader.misses === before ? Infinity : loader.round + 1 });
    return value;
  }
}
