// Prices are whole cents and weights whole grams, so no sum is ever rounded.
const bands = [
  { grams: 500, cents: 390 },
  { grams: 2000, cents: 590 },
  { grams: 10000, cents: 1090 },
  { grams: 30000, cents: 1890 },
];

const surcharges = new Map([
  ["domestic", 0],
  ["europe", 700],
  ["world", 2100],
]);

export function quote(grams, zone) {
  if (!Number.isInteger(grams) || grams <= 0) {
    throw new RangeError("grams must be a positive whole number");
  }
  if (!surcharges.has(zone)) {
    throw new RangeError(`zone must be one of ${[...surcharges.keys()].join(", ")}`);
  }
  const band = bands.find((b) => grams < b.grams);
  if (!band) {
    throw new RangeError("the parcel is too heavy");
  }
  return band.cents + surcharges.get(zone);
}
