"""The rule for marks. `stored` reads a team's history, and the rest are pure functions of it."""
