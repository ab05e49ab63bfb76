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

export const CortexBuild = async ({ client, directory }) => ({
  "tool.execute.after": async ({ tool, args, sessionID }, result) => {
    if (!["read", "edit", "write", "apply_patch", "bash"].includes(tool)) return;
    const reply = await ask("tool.execute.after", { session_id: sessionID, cwd: directory, tool_name: tool, tool_input: args });
    if (reply.additionalContext) result.output += "\n\n" + reply.additionalContext;
  },
  event: async ({ event }) => {
    if (event.type !== "session.idle") return;
    const id = event.properties.sessionID;
    const reply = await ask("session.idle", { session_id: id, cwd: directory });
    if (reply.reason) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: reply.reason }] } });
  },
});
