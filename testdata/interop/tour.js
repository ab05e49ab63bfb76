// Uses everything that a server lists through an official TypeScript client, and prints
// the tour that clients_test.go verifies. The client throws on a reply that it finds wrong.
//
//   node tour.js CLIENT TASK COMMAND [ARG...]
const [kind, task, command, ...args] = process.argv.slice(2);

const v1 = ["@modelcontextprotocol/sdk/client/index.js", "@modelcontextprotocol/sdk/client/stdio.js"];
const v2 = ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"];
const [clientModule, transportModule, options] = {
  sdk: v1,
  client: v2,
  "client-auto": [...v2, { versionNegotiation: { mode: "auto" } }],
  "client-pinned": [...v2, { versionNegotiation: { mode: { pin: "2026-07-28" } } }],
}[kind];
const { Client } = await import(clientModule);
const { StdioClientTransport } = await import(transportModule);

const client = new Client({ name: "interop", version: "0" }, options);
client.onerror = (error) => {
  console.error(error);
  process.exitCode = 1;
};
await client.connect(new StdioClientTransport({ command, args }));

const tour = { tools: {}, resources: {}, prompts: {} };
for (const { name, inputSchema } of (await client.listTools()).tools) {
  const result = await client.callTool({ name, arguments: {} });
  tour.tools[name] = {
    required: inputSchema.required,
    text: result.content[0].text,
    failed: result.isError,
    value: result.structuredContent,
  };
}
const wrong = await client.callTool({ name: "drift", arguments: { colour: 1 } });
if (!wrong.isError || !wrong.content[0].text.includes("colour")) {
  throw new Error(`a wrong argument gave ${JSON.stringify(wrong)}`);
}
for (const { uri } of (await client.listResources()).resources) {
  tour.resources[uri] = (await client.readResource({ uri })).contents[0].text;
}
await client.listResourceTemplates();
for (const { name } of (await client.listPrompts()).prompts) {
  tour.prompts[name] = (await client.getPrompt({ name, arguments: { task } })).messages[0].content.text;
}
await client.close();
console.log(JSON.stringify(tour));
