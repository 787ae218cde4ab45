"""Pages: the site, the static report, feedback and the replay viewer."""
