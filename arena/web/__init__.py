"""Pages: the static report and the replay viewer."""
