"""cronpro's own claimant: it starts commands, feeds the handler and delivers reminders."""
