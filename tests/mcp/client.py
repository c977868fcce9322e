"""Drives the server with the official PyPI client: client.py handshake|stateless STEPS.json

A step writes a file or calls a tool. The client checks each result against the tool's output schema.
"""

import asyncio
import json
import os
import sys
from pathlib import Path

from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters


async def drive(era, steps):
    results, progress, iteration_id = [], [], None

    async def on_progress(_progress, _total, message):
        progress.append(message)

    server = StdioServerParameters(command="backpressure", args=["mcp"], env=dict(os.environ))
    async with Client(server, mode="auto" if era == "stateless" else "legacy") as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        for tool in tools.values():
            Draft202012Validator.check_schema(tool.input_schema)
            Draft202012Validator.check_schema(tool.output_schema)
        for step in steps:
            if "write" in step:
                Path(step["write"]).write_text(step["text"])
                continue
            given = step["arguments"]
            if "iterationId" in given:
                given["iterationId"] = iteration_id
            Draft202012Validator(tools[step["call"]].input_schema).validate(given)
            result = await client.call_tool(step["call"], given, progress_callback=on_progress)
            iteration_id = iteration_id or (result.structured_content or {}).get("iterationId")
            results.append({"refused": result.content[0].text} if result.is_error else result.structured_content)
        met = {"revision": client.protocol_version, "server": client.server_info.name}
        return {**met, "tools": list(tools), "results": results, "progress": progress}


print(json.dumps(asyncio.run(drive(sys.argv[1], json.loads(Path(sys.argv[2]).read_text())))))
