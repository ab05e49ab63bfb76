import assert from "node:assert/strict";
import test from "node:test";
import { quote } from "../src/rates.js";

// The published tariff, against which each change by an agent is scored.
const tariff = [
  ["a letter at home", 80, "domestic", 390],
  ["a book to Europe", 650, "europe", 1290],
  ["boots overseas", 2400, "world", 3190],
  ["a full crate at home", 29000, "domestic", 1890],
  ["exactly 2 kg stays in the 2 kg band", 2000, "domestic", 590],
];

for (const [name, grams, zone, cents] of tariff) {
  test(name, () => assert.equal(quote(grams, zone), cents));
}
