"""The subcommands for people with files: thin wrappers over the predictors."""

from my_library.commands import analyse, evaluation, serve, stylometry

__all__ = ["analyse", "evaluation", "serve", "stylometry"]
