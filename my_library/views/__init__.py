"""Results as files, pages and plots."""

from my_library.views import pages

__all__ = ["pages"]
