// Signs a person in through an official TypeScript client, with no scope configured, and prints
// whether they were shown the tool that records a lesson and could use it.
//
//   node signin.js sdk|client URL CLIENT_ID CLIENT_SECRET
const [kind, url, client_id, client_secret] = process.argv.slice(2);
const modules = {
  sdk: ["index", "streamableHttp"].map((name) => `@modelcontextprotocol/sdk/client/${name}.js`),
  client: ["@modelcontextprotocol/client"],
}[kind];
const sdk = Object.assign({}, ...(await Promise.all(modules.map((name) => import(name)))));

const kept = { client: { client_id, client_secret } };
const authProvider = {
  redirectUrl: new URL("/unused", url).href,
  clientMetadata: { redirect_uris: [new URL("/unused", url).href] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => (kept.discovery = discovery),
  // The test's issuer takes the scope that was asked for as the code.
  redirectToAuthorization: (address) => (kept.code = address.searchParams.get("scope")),
};
const newClient = () => new sdk.Client({ name: "interop", version: "0" });
const newTransport = () => new sdk.StreamableHTTPClientTransport(new URL(url), { authProvider });

const first = newTransport();
await newClient().connect(first).catch((error) => {
  if (!kept.code) throw error;
});
await first.finishAuth(kept.code);

const client = newClient();
await client.connect(newTransport());
const name = "lessons_miss";
const shown = (await client.listTools()).tools.some((tool) => tool.name === name);
console.log(shown && !(await client.callTool({ name, arguments: { description: "Signed in" } })).isError);
await client.close();
