"""Utterances that manage jobs: which command, which job, and what it does to it."""
