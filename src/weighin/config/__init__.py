"""A team's settings, from Python or from `weighin.toml`."""

from weighin.config.file import CONFIG_FILE, DEFAULT_STORE, load_config
from weighin.config.settings import Config, Options

__all__ = ["CONFIG_FILE", "DEFAULT_STORE", "Config", "Options", "load_config"]
