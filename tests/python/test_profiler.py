import contextlib
import io
import json
import sys
import tempfile
import unittest
from pathlib import Path

import sampan as paddle
from sampan import profiler


class Profiler(unittest.TestCase):
    def test_a_schedule_skips_and_then_repeats(self):
        state_at = profiler.make_scheduler(closed=1, ready=1, record=2, repeat=2, skip_first=1)
        states = [state_at(step).value for step in range(11)]
        self.assertEqual(states, [0, 0, 1, 2, 3, 0, 1, 2, 3, 0, 0])

    def test_the_chosen_steps_reach_the_trace_and_the_summary(self):
        x, hook = paddle.ones([2, 2]), sys.getprofile()
        with tempfile.TemporaryDirectory() as folder:
            export = profiler.export_chrome_tracing(folder)
            with profiler.Profiler(scheduler=(1, 3), on_trace_ready=export) as run:
                for _ in range(5):
                    with profiler.RecordEvent("forward"):
                        paddle.matmul(x, x)
                    run.step()
            [file] = Path(folder).iterdir()
            names = [event["name"] for event in json.loads(file.read_text())["traceEvents"]]
        step = ["matmul", "forward"]
        self.assertEqual(names, [*step, "ProfileStep#1", *step, "ProfileStep#2"])
        self.assertIs(sys.getprofile(), hook)
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            run.summary(views=profiler.SummaryView.OperatorView)
        self.assertRegex(printed.getvalue(), r"^Operator \(ms\) +Calls.*\nmatmul +2 ")

    def test_a_timer_tells_the_speed_since_it_was_last_asked(self):
        with profiler.Profiler(timer_only=True) as run:
            paddle.ones([99, 99]).exp()
            run.step(num_samples=8)
        self.assertRegex(run.step_info("images"), r"batch_cost: [\d.]+ s ips: [\d.]+ images/s")
        self.assertEqual(run.step_info(), "")
