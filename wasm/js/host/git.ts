// Runs git, so that nothing in a repository's own settings can start a program or reach the network.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { GreenproofError } from "../error.js";
import { describe, type Folder, pathWithin } from "./disk.js";

/** git ran, and refused. */
export class GitRefusal extends GreenproofError {
  constructor(said: string) {
    super("input", `git failed: ${said.replace(/^(fatal|error): /, "")}`);
  }
}

export class Git {
  readonly folder: Folder;
  /** Where the folder is in the working tree. */
  readonly prefix: string;
  readonly #env: NodeJS.ProcessEnv;
  /** Undefined if no working tree holds the folder. It starts no process to find out. */
  static around(folder: Folder): Git | undefined {
    const { GIT_DIR, GIT_WORK_TREE, GIT_COMMON_DIR, GIT_INDEX_FILE, ...env } = process.env;
    const named = GIT_DIR && GIT_WORK_TREE && { GIT_DIR: resolve(GIT_DIR), GIT_WORK_TREE: resolve(GIT_WORK_TREE) };
    if (named && pathWithin(named.GIT_WORK_TREE, folder.root) !== undefined) {
      return new Git(folder, named.GIT_WORK_TREE, { ...env, ...named, GIT_COMMON_DIR, GIT_INDEX_FILE });
    }
    // A hook may get GIT_DIR alone, with which git would take a subfolder for the top of the working tree.
    let top = folder.root;
    while (!existsSync(join(top, ".git"))) {
      if (top === dirname(top)) return undefined;
      top = dirname(top);
    }
    const git = new Git(folder, top, env);
    if (GIT_INDEX_FILE && !git.#belongsElsewhere(GIT_INDEX_FILE)) git.#env.GIT_INDEX_FILE = GIT_INDEX_FILE;
    return git;
  }

  /** A repository that has no working tree. */
  static bare(folder: Folder): Git {
    const { GIT_WORK_TREE, GIT_COMMON_DIR, GIT_INDEX_FILE, ...env } = process.env;
    return new Git(folder, folder.root, { ...env, GIT_DIR: folder.root });
  }

  private constructor(folder: Folder, top: string, env: NodeJS.ProcessEnv) {
    this.folder = folder;
    this.prefix = pathWithin(top, folder.root) ?? "";
    this.#env = { ...env, LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };
    configure(this.#env, "core.fsmonitor", "");
    configure(this.#env, "core.hooksPath", devNull);
  }

  bytes(args: string[], input = ""): Buffer {
    const { status, stdout, stderr } = this.#spawn(args, input);
    if (status !== 0) throw new GitRefusal(stderr.toString().trim() || `\`git ${args[0]}\` did not finish`);
    return stdout;
  }

  /** The output of a `-z` command. */
  fields(args: string[]): string[] {
    return this.bytes(args).toString().split("\0").slice(0, -1);
  }

  /** Undefined where git says no. */
  answer(args: string[]): string | undefined {
    const { status, stdout } = this.#spawn(args, "");
    return status === 0 ? stdout.toString().trimEnd() : undefined;
  }

  /** Comparing with the working tree passes files through `clean` filters. The user's own, such as LFS, stay on. */
  switchOffFilters(): void {
    const fields = this.fields(["config", "-z", "--list", "--name-only", "--show-scope"]);
    for (let at = 0; at < fields.length; at += 2) {
      const [scope, given = ""] = fields.slice(at, at + 2);
      // Git LFS runs the programs that its extensions name.
      const key = given.startsWith("lfs.extension.") ? "filter.lfs.clean" : given;
      if (!key.startsWith("filter.") || scope === "global" || scope === "system") continue;
      // A name that is not UTF-8 cannot be passed back to git, so that filter would stay on.
      if (key.includes("\ufffd")) {
        throw new GreenproofError("input", `the git setting ${key} is not valid UTF-8; remove it from .git/config`);
      }
      const filter = key.slice(0, key.lastIndexOf("."));
      for (const setting of ["clean", "process", "required"]) configure(this.#env, `${filter}.${setting}`, "");
    }
  }

  /** A hook's index is that of the repository it runs in, which need not be the folder's. */
  #belongsElsewhere(indexFile: string): boolean {
    if (!isAbsolute(indexFile) || !existsSync(join(dirname(indexFile), "HEAD"))) return false;
    return pathWithin(this.answer(["rev-parse", "--absolute-git-dir"]) ?? "", dirname(indexFile)) !== "";
  }

  #spawn(args: string[], input: string): { status: number | null; stdout: Buffer; stderr: Buffer } {
    const done = spawnSync("git", ["-C", this.folder.root, ...args], { env: this.#env, input, maxBuffer: 2 ** 31 });
    if (done.error && done.status === null) {
      const remedy = "Install git 2.31 or later, or compare two folders with --before";
      throw new GreenproofError("input", `cannot run git: ${describe(done.error)}. ${remedy}`);
    }
    return done;
  }
}

/** Adds a setting for every git that is started with `env`. */
export function configure(env: NodeJS.ProcessEnv, key: string, value: string): void {
  const count = Number(env.GIT_CONFIG_COUNT ?? 0);
  env[`GIT_CONFIG_KEY_${count}`] = key;
  env[`GIT_CONFIG_VALUE_${count}`] = value;
  env.GIT_CONFIG_COUNT = String(count + 1);
}
