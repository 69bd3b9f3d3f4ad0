"""From patterns in text to ranked facts."""
