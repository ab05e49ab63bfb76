// Uses everything that a server lists through an official TypeScript client, and prints
// the tour that clients_test.go verifies. The client throws on a reply that it finds wrong.
//
//   node tour.js CLIENT TASK stdio COMMAND [ARG...]
//   node tour.js CLIENT TASK http|sse URL [CLIENT_ID CLIENT_SECRET ISSUER]
const [kind, task, transport, target, ...args] = process.argv.slice(2);

const v1 = ["index", "stdio", "streamableHttp", "sse", "auth-extensions"].map((name) => `@modelcontextprotocol/sdk/client/${name}.js`);
const v2 = ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"];
const [modules, options] = {
  sdk: [v1],
  client: [v2],
  "client-auto": [v2, { versionNegotiation: { mode: "auto" } }],
  "client-pinned": [v2, { versionNegotiation: { mode: { pin: "2026-07-28" } } }],
}[kind];
const sdk = Object.assign({}, ...(await Promise.all(modules.map((name) => import(name)))));

// The issuer only says where the secret may be sent. The client must still find it through the server.
function credentials() {
  const [clientId, clientSecret, expectedIssuer] = args;
  // For this grant, version 1 ignores the scope in the challenge and sends only the one it was given.
  const scope = modules === v1 ? "mcp:viewer" : undefined;
  return clientId && { authProvider: new sdk.ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer, scope }) };
}
const transports = {
  stdio: () => new sdk.StdioClientTransport({ command: target, args }),
  http: () => new sdk.StreamableHTTPClientTransport(new URL(target), credentials()),
  sse: () => new sdk.SSEClientTransport(new URL(target), credentials()),
};

const client = new sdk.Client({ name: "interop", version: "0" }, options);
let closing = false;
client.onerror = (error) => {
  // Over SSE the client may read the last reply before that POST's 202, which closing then aborts.
  if (closing && error.name === "AbortError") return;
  console.error(error);
  process.exitCode = 1;
};
await client.connect(transports[transport]());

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
closing = true;
await client.close();
console.log(JSON.stringify(tour));
