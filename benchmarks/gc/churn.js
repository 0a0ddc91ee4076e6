// Allocates short-lived objects, and keeps a window of them alive. Usage: node churn.js MILLIONS
const kept = new Array(20000).fill(null);
const count = Number(process.argv[2]) * 1e6;
for (let i = 0; i < count; i++) {
  kept[i % kept.length] = { index: i, pair: [i, i + 1] };
}
