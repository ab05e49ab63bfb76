import { createServer } from "node:http";
import { quote } from "./rates.js";

function answer(request) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  if (request.method !== "GET" || pathname !== "/quote") {
    return [404, { error: "not found" }];
  }
  try {
    return [200, { cents: quote(Number(searchParams.get("grams")), searchParams.get("zone")) }];
  } catch (error) {
    if (error instanceof RangeError) return [400, { error: error.message }];
    throw error;
  }
}

export const server = createServer((request, response) => {
  const [status, body] = answer(request);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
});
