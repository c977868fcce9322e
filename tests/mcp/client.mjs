// Drives the server with the official npm client: client.mjs handshake|stateless STEPS.json
// A step writes a file or calls a tool. The client checks each result against the tool's output schema.
import { readFileSync, writeFileSync } from "node:fs";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [era, stepsFile] = process.argv.slice(2);
const options = era === "stateless" ? { versionNegotiation: { mode: "auto" } } : {};
const client = new Client({ name: "test", version: "1" }, options);
await client.connect(new StdioClientTransport({ command: "backpressure", args: ["mcp"], env: process.env }));

const { tools } = await client.listTools();
const [results, progress] = [[], []];
const callOptions = { timeout: 600_000, onprogress: ({ message }) => progress.push(message) };
let iterationId;
for (const step of JSON.parse(readFileSync(stepsFile, "utf8"))) {
  if (step.write) {
    writeFileSync(step.write, step.text);
    continue;
  }
  const given = "iterationId" in step.arguments ? { ...step.arguments, iterationId } : step.arguments;
  const result = await client.callTool({ name: step.call, arguments: given }, callOptions);
  iterationId ??= result.structuredContent?.iterationId;
  results.push(result.isError ? { refused: result.content[0].text } : result.structuredContent);
}
const [revision, server] = [client.getNegotiatedProtocolVersion(), client.getServerVersion()?.name];
await client.close();
console.log(JSON.stringify({ revision, server, tools: tools.map((tool) => tool.name), results, progress }));
