"""Students, teams and their accounts."""
