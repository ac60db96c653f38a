// A conform subject: JavaScript's numbers. They have no exception flags, so run it with --flags none.
"use strict";

const FUNCTIONS = new Map([
  ["f64_add", (a, b) => a + b],
  ["f64_sub", (a, b) => a - b],
  ["f64_mul", (a, b) => a * b],
  ["f64_div", (a, b) => a / b],
  ["f64_sqrt", Math.sqrt],
]);

const fromHex = (hex) => Buffer.from(hex, "hex").readDoubleBE();

function toHex(number) {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(number);
  return bytes.toString("hex");
}

function answer(operation, context, operands) {
  if (!FUNCTIONS.has(operation)) return "unsupported\tJavaScript has no such function";
  if (!context.split(" ").includes("rounding=rnear_even"))
    return "unsupported\tJavaScript rounds only to nearest";
  return `ok\t00\t${toHex(FUNCTIONS.get(operation)(...operands.map(fromHex)))}`;
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const [number, operation, context, ...operands] = line.split("\t");
    if (number === "conform") console.log(`ready\tNode.js ${process.versions.node}`);
    else console.log(`${number}\t${answer(operation, context, operands)}`);
  });
