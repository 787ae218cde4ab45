"""Who makes a change, what they are asked first, and the log that records it."""
