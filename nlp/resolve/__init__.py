"""From language-neutral facts to a schedule. Each reading rule is written here once."""
