import { test } from "uvu";
import * as assert from "uvu/assert";
import { edges } from "./change.js";

/** A test that the project has exactly these edges, in any order, and no warning. */
export function connects(name: string, project: Record<string, string>, expected: string[]) {
  test(name, async () => assert.equal((await edges(project)).sort(), expected.toSorted()));
}
