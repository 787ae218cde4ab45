"""The site's worker process."""
