"""The chronicle as a Markdown download, and the printable community sheet."""
