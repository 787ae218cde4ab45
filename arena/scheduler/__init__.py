"""Who plays whom, and running those matches."""
