"""A model and its owner's content, as a visitor guide: a static site for phones."""

from placeprint_export.site.publishing import WEB_FILES, Published, write_site

__all__ = ["WEB_FILES", "Published", "write_site"]
