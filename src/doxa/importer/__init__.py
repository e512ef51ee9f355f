"""Imports the files that people already have. It reads them here, and speaks only through the client."""

from doxa.importer.dates import DateOrder
from doxa.importer.gathering import Gathered, gather
from doxa.importer.report import Remark, Report
from doxa.importer.run import import_paths

__all__ = ["DateOrder", "Gathered", "Remark", "Report", "gather", "import_paths"]
