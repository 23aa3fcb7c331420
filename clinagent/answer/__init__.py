"""An answer and its parts. Internal, but for the names that `clinagent` itself exports."""

from clinagent.answer.chart import Chart
from clinagent.answer.data import Data
from clinagent.answer.findings import UNCHECKED_MARK, Finding, Tally, Verdict
from clinagent.answer.provenance import Citation, Coverage, Page, Search, long_date
from clinagent.answer.reply import FICTIONAL, Answer, Draft, Status
from clinagent.answer.screening import Criterion, PatientData, Screening
from clinagent.answer.table import NO_VALUE, Cell, Table
from clinagent.answer.trace import Progress, Step, Usage
from clinagent.records.kinds import Source

__all__ = [
    "FICTIONAL",
    "NO_VALUE",
    "UNCHECKED_MARK",
    "Answer",
    "Cell",
    "Chart",
    "Citation",
    "Coverage",
    "Criterion",
    "Data",
    "Draft",
    "Finding",
    "Page",
    "PatientData",
    "Progress",
    "Screening",
    "Search",
    "Source",
    "Status",
    "Step",
    "Table",
    "Tally",
    "Usage",
    "Verdict",
    "long_date",
]
