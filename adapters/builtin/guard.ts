// Asks `swarm guard` about a tool call, for pi.ts and opencode.ts.
import { spawnSync } from "node:child_process";

// denial returns why the call must not run, or "". A guard that fails denies nothing.
export function denial(tool: string, input: unknown, cwd: string): string {
  const call: string = JSON.stringify({ tool_name: tool, tool_input: input, cwd });
  const guard = spawnSync("swarm", ["guard"], { input: call, encoding: "utf8", timeout: 10_000 });
  return guard.status === 2 ? guard.stderr.trim() : "";
}
