"""Jobs in and out: crontabs, cronpro's own JSON, and iCalendar."""
