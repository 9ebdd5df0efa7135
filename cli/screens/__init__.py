"""What people read. Screens are drawn from the same replies that `--json` prints."""
