"""Where flags differ from Paddle's. programs/utilities.py has the rest."""

import unittest

import sampan as paddle


class Flags(unittest.TestCase):
    def test_one_that_would_do_nothing_is_refused_with_all_beside_it(self):
        for name, value in (("FLAGS_check_nan_inf", True), ("FLAGS_use_stride_kernel", False)):
            with self.assertRaisesRegex(NotImplementedError, name):
                paddle.set_flags({"FLAGS_call_stack_level": 2, name: value})
            self.assertEqual(
                paddle.get_flags(["FLAGS_call_stack_level", name]),
                {"FLAGS_call_stack_level": 1, name: not value},
            )

    def test_determinism_can_be_asked_for(self):
        wanted = {"FLAGS_cudnn_deterministic": True}
        self.addCleanup(paddle.set_flags, paddle.get_flags([*wanted]))
        paddle.set_flags(wanted)
        self.assertEqual(paddle.get_flags([*wanted]), wanted)
