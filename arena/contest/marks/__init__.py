"""The final, the marks and the gradebook."""
