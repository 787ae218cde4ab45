"""The live ladder and practice games, which the site's worker plays."""
