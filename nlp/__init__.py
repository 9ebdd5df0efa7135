"""From an utterance to jobs, a command, a question or an error."""
