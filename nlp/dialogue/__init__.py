"""From words to saved jobs: previews, questions, drafts and spoken commands."""
