import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";
import { server } from "../src/server.js";

test("GET /quote answers with a price, or with what is wrong", async (t) => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const get = (query) => fetch(`http://127.0.0.1:${server.address().port}/quote?${query}`);

  assert.deepEqual(await (await get("grams=300&zone=europe")).json(), { cents: 1090 });
  assert.equal((await get("grams=300")).status, 400);
});
