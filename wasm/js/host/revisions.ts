// Which commit a change is measured from.

import { GreenproofError } from "../error.js";
import type { Git } from "./git.js";

const UNSHALLOW = "run `git fetch --unshallow` (in GitHub Actions, give actions/checkout `fetch-depth: 0`)";

/** The last commit that `ref` and HEAD share, or will once a merge that is under way is committed. */
export function mergeBase(git: Git, ref: string): string {
  if (ref === "" || ref.startsWith("-")) {
    throw new GreenproofError("usage", `--base takes a branch, tag or commit, not \`${ref}\``);
  }
  const base = git.answer(["merge-base", ref, "HEAD", "MERGE_HEAD"]) ?? git.answer(["merge-base", ref, "HEAD"]);
  if (base) return base;
  throw new GreenproofError("input", whyNoMergeBase(git, ref));
}

/** What a first commit is compared with. Undefined if there are commits. */
export function emptyTreeIfUnborn(git: Git): string | undefined {
  return isCommit(git, "HEAD") ? undefined : git.answer(["hash-object", "-t", "tree", "--stdin"]);
}

function whyNoMergeBase(git: Git, ref: string): string {
  if (!isCommit(git, "HEAD")) return "this branch has no commit yet; leave out --base";
  const isShallow = git.answer(["rev-parse", "--is-shallow-repository"]) === "true";
  if (isCommit(git, ref)) {
    return isShallow
      ? `this clone is too shallow to tell where HEAD left ${ref}; ${UNSHALLOW}`
      : `${ref} and HEAD share no history; check ${ref} out in another folder and use --before`;
  }
  const unknown = `git does not know the commit \`${ref}\``;
  if (isCommit(git, `origin/${ref}`)) return `${unknown}; use --base origin/${ref}`;
  const branch = ref.replace(/^origin\//, "");
  const isBranchName = /^[\w./-]+$/.test(branch) && !/^[0-9a-f]{7,}$/.test(branch);
  if (!isBranchName)
    return `${unknown}; ${isShallow ? `this clone is shallow, so ${UNSHALLOW}` : "check its spelling"}`;
  const fetch = `git fetch ${isShallow ? "--unshallow " : ""}origin ${branch}:refs/remotes/origin/${branch}`;
  const inActions = isShallow ? " (in GitHub Actions, give actions/checkout `fetch-depth: 0`)" : "";
  return `${unknown}; if it is a branch of origin, run \`${fetch}\`${inActions} and use --base origin/${branch}`;
}

function isCommit(git: Git, ref: string): boolean {
  return git.answer(["rev-parse", "--quiet", "--verify", `${ref}^{commit}`]) !== undefined;
}
