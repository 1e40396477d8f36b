// A pi extension that keeps the agent's state in the file $SWARMFORGE_SIGNAL,
// and puts its tool calls to the guard.
import { writeFileSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { denial } from "./guard.ts";

export default function (pi: ExtensionAPI): void {
  const file: string = process.env.SWARMFORGE_SIGNAL ?? "";
  const report = (state: "idle" | "busy" | "dialog"): void => {
    try {
      writeFileSync(file, JSON.stringify({ state }));
    } catch {
      // The screen still tells the state.
    }
  };
  pi.on("tool_call", ({ toolName, input }, ctx) => {
    const reason: string = denial(toolName, input, ctx.cwd);
    return reason ? { block: true, reason } : undefined;
  });
  pi.on("session_start", () => report("idle"));
  pi.on("agent_start", () => report("busy"));
  pi.on("agent_settled", () => report("idle"));
  pi.on("ui_prompt_start", () => report("dialog"));
  pi.on("ui_prompt_end", (_event, ctx) => report(ctx.isIdle() ? "idle" : "busy"));
}
