"""What happens to jobs and runs. Each function changes a ledger in memory; the service commits it."""
