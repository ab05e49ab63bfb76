// Written by "cortexbuild hook install"; "cortexbuild hook uninstall" takes it out.
// Where cortexbuild is not installed, it does nothing.
import { execFile } from "node:child_process";

const ask = (event, input) =>
  new Promise((resolve) => {
    const args = ["hook", "run", "--host", "HOST", "--event", event];
    const child = execFile("cortexbuild", args, { timeout: 3000 }, (error, stdout) => resolve(stdout));
    child.stdin.on("error", () => {}).end(JSON.stringify(input));
  })
    .then(JSON.parse)
    .catch(() => ({}));

// The sessions that get no further turn: a subagent's, and one that has just failed or that its user stopped.
const subagents = new Set();
const stopped = new Set();

export const CortexBuild = async ({ client, directory }) => ({
  "tool.execute.after": async ({ tool, args, sessionID }, result) => {
    stopped.delete(sessionID);
    if (!["read", "edit", "write", "apply_patch", "bash"].includes(tool)) return;
    const reply = await ask("tool.execute.after", { session_id: sessionID, cwd: directory, tool_name: tool, tool_input: args });
    if (reply.additionalContext) result.output += "\n\n" + reply.additionalContext;
  },
  event: async ({ event }) => {
    const { sessionID: id, info } = event.properties;
    if (event.type === "session.created" && info.parentID) subagents.add(info.id);
    if (event.type === "session.error") stopped.add(id);
    if (event.type !== "session.idle" || subagents.has(id) || stopped.has(id)) return;
    const reply = await ask("session.idle", { session_id: id, cwd: directory });
    if (reply.reason) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: reply.reason }] } });
  },
});
