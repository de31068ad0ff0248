"""Tests in a real browser."""

import pytest

pytest.register_assert_rewrite("tests.e2e.browser.accessibility")
