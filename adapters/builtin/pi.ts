// A pi extension that keeps the agent's state in the file $SWARMFORGE_SIGNAL.
import { writeFileSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  const file: string = process.env.SWARMFORGE_SIGNAL ?? "";
  const report = (state: "idle" | "busy" | "dialog"): void => {
    try {
      writeFileSync(file, JSON.stringify({ state }));
    } catch {
      // The screen still tells the state.
    }
  };
  pi.on("session_start", () => report("idle"));
  pi.on("agent_start", () => report("busy"));
  pi.on("agent_settled", () => report("idle"));
  pi.on("ui_prompt_start", () => report("dialog"));
  pi.on("ui_prompt_end", (_event, ctx) => report(ctx.isIdle() ? "idle" : "busy"));
}
