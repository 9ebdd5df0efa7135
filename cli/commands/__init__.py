"""One module for each command. `cronpro.cli.table` says what a module provides."""
