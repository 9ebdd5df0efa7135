"""Tells the schedule from the task, and one job from the next."""
