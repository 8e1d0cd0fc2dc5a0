"""Web app manifests, with which a phone installs the site or a shared page."""
