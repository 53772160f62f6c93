"""A Snakemake logger plugin that writes each event as a line of JSON to a pipe."""

import json
import logging
import os
from dataclasses import dataclass, field

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

_FIELDS = ("event", "rule_name", "log", "stats", "done", "exception")


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    pipe: int = field(default=2, metadata={"help": "The file descriptor to write to."})


class LogHandler(LogHandlerBase):
    settings: LogHandlerSettings
    writes_to_stream = writes_to_file = has_formatter = needs_rulegraph = False
    has_filter = True  # It adds none, so that --quiet hides no event.

    def emit(self, record: logging.LogRecord) -> None:
        if hasattr(record, "event"):
            event = {name: getattr(record, name) for name in _FIELDS if hasattr(record, name)}
            with os.fdopen(self.settings.pipe, "w", closefd=False) as pipe:
                print(json.dumps(event | {"message": record.getMessage()}, default=str), file=pipe)
