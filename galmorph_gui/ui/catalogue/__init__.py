"""The Catalogue view."""
