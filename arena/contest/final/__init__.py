"""The final's round robin, and its awards."""
