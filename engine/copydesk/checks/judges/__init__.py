"""The slow checks, which run once the rules pass: models, a browser and the site's own build."""
