"""Results as files, pages and plots."""
