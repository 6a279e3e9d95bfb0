import { test } from "uvu";
import * as assert from "uvu/assert";
import { refuseLocalReasons } from "../../lib/review/pull/private.js";
import { toSavedReview } from "../../lib/review/store/saved-reviews.js";
import { withReviewers } from "../support/reviewers.js";
import { lines, NO_JOBS, withRepo } from "../support/sandbox.js";

const ASKED = "Imports die when the shop answers 429 at night. Make them survive that, without timers.";

test(
  "only the intent axis reads the goal and the commit's message, and that review is not posted",
  withRepo({}, async (repo) => {
    const agent = repo.agent();
    agent.prompt(ASKED);
    agent.write("a.js", lines("export const retry = (send) => setTimeout(send, 1000);"));
    agent.stop();
    repo.at(".", NO_JOBS).commit("Retry\n\nThe shop bans bursts.");
    await withReviewers(repo, {}, async (model) => {
      const review = await model.review("HEAD", "--axes", "bugs,intent");
      const axesWith = (text) => model.calls.filter(({ prompt }) => prompt.includes(text)).map(({ axis }) => axis);
      assert.equal([axesWith("without timers"), axesWith("bans bursts")], [["intent"], ["intent"]]);

      const saved = toSavedReview(review, repo.json("show"), "HEAD", null);
      const post = (config) => refuseLocalReasons({ config }, { remote: "origin" }, saved);
      assert.throws(() => post({ share_narrated: true }), /read 1 goal that/);
      assert.not.throws(() => post({ share_requests: true }));
    });
  }),
);

test.run();
