"""The error that all bad input raises."""

from allennlp.common.checks import ConfigurationError


class InputError(ConfigurationError, ValueError):
    """Input that cannot be used. The commands print it as one line, without a traceback."""
