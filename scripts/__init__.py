"""Tools that make the bundled models."""
