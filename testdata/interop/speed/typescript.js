// Serves the file that its argument names through the TypeScript SDK.
// It uses the low-level Server, so no schema of the tool's is checked.
import { readFileSync } from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "typescript", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ name: "conformance", inputSchema: { type: "object" } }] }));
server.setRequestHandler(CallToolRequestSchema, () => {
  const text = readFileSync(process.argv[2], "utf8");
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) };
});
// Each reply that waits for the pipe adds a listener, and Node.js would warn of a leak past ten.
process.stdout.setMaxListeners(0);
await server.connect(new StdioServerTransport());
