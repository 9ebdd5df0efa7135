"""The PEG grammars, by language and concept, and their loader."""
