"""Commands that look after the machine, the store and the site."""
