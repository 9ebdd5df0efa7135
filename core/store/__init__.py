"""The JSON store. `seal` and `heartbeat` serve the idle heartbeat, so this file imports nothing."""
