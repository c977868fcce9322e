//! The backpressure MCP server.
