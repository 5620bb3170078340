import createClient from "openapi-fetch";
import type { paths } from "./graphmem.js";

const memory = createClient<paths>({
  baseUrl: process.env.GRAPHMEM_URL,
  headers: { Authorization: `Bearer ${process.env.GRAPHMEM_KEY}` },
});

await memory.POST("/v1/messages", {
  body: { messages: [{ role: "user", content: "I moved to York in June." }], at: "2024-07-01" },
});
await memory.POST("/v1/facts", {
  body: { facts: [{ subject: "Acme", predicate: "seats", object: 40, valid_from: "2024-09" }] },
});
const { data, error } = await memory.POST("/v1/ask", { body: { question: "Where do I live?" } });
if (error) throw new Error(error.error.message);
console.log(data.values);

// @ts-expect-error: a question is required, so the compiler refuses this as the service does
const refused = await memory.POST("/v1/ask", { body: {} });
console.log(refused.error?.error.code);
