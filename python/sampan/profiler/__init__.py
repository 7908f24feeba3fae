"""Measures the time that steps, ops and named blocks take."""

from sampan.profiler._profiler import Profiler as Profiler
from sampan.profiler._profiler import ProfilerTarget as ProfilerTarget
from sampan.profiler._profiler import export_chrome_tracing as export_chrome_tracing
from sampan.profiler._schedule import ProfilerState as ProfilerState
from sampan.profiler._schedule import make_scheduler as make_scheduler
from sampan.profiler._summary import SortedKeys as SortedKeys
from sampan.profiler._summary import SummaryView as SummaryView
from sampan.profiler._trace import RecordEvent as RecordEvent
