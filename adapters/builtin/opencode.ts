// An opencode plugin that keeps the agent's state in the file
// $SWARMFORGE_SIGNAL, tells shell commands which conversation they are in, and
// puts tool calls to the guard.
import { writeFileSync } from "node:fs";
import type { Plugin } from "@opencode-ai/plugin";
import { denial } from "./guard.ts";

export const SwarmSignal: Plugin = async ({ directory }) => {
  const file: string = process.env.SWARMFORGE_SIGNAL ?? "";
  const parents = new Map<string, string>(); // of subagents' sessions
  const running = new Set<string>();
  const asking = new Set<string>();
  const root = (id: string): string => (parents.has(id) ? root(parents.get(id)!) : id);

  return {
    event: async ({ event: { type, properties } }): Promise<void> => {
      const id: string = properties.sessionID;
      if (type === "session.created" && properties.info.parentID) {
        parents.set(properties.info.id, properties.info.parentID);
      } else if (type === "session.status" && properties.status.type === "idle") {
        running.delete(id);
        asking.delete(id);
      } else if (type === "session.status") {
        running.add(id);
      } else if (/^(permission|question)\.asked$/.test(type)) {
        asking.add(id);
      } else if (/^(permission|question)\.(replied|rejected)$/.test(type)) {
        asking.delete(id);
      } else {
        return;
      }
      try {
        writeFileSync(file, JSON.stringify({ state: asking.size ? "dialog" : running.size ? "busy" : "idle" }));
      } catch {
        // The screen still tells the state.
      }
    },
    "tool.execute.before": async ({ tool }, { args }): Promise<void> => {
      const reason: string = denial(tool, args, directory);
      if (reason) throw new Error(reason);
    },
    "shell.env": async ({ sessionID }, { env }): Promise<void> => {
      if (sessionID) env.SWARMFORGE_OPENCODE_SESSION = root(sessionID);
    },
  };
};
