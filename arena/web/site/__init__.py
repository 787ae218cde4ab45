"""The site that `arena serve` runs."""
