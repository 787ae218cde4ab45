"""A person plays a game in the browser: on the site, or with `arena play --web`."""
