import assert from "node:assert/strict";
import test from "node:test";
import { quote } from "../src/rates.js";

test("a heavier parcel costs more", () => {
  assert.ok(quote(1200, "domestic") > quote(300, "domestic"));
});

test("bad weights and zones are refused", () => {
  for (const [grams, zone] of [[0, "europe"], [1.5, "europe"], [31000, "europe"], [300, "moon"]]) {
    assert.throws(() => quote(grams, zone), RangeError);
  }
});
