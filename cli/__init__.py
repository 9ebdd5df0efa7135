"""Front ends: the command line, the MCP server and the Python API."""
