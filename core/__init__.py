"""Schedules, their fire times, the store and the life cycle of runs."""
