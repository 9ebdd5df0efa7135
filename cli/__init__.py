"""Front ends: the command line and the MCP server."""
