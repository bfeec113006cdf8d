"""Boards, the static site and pictures: pure functions of tables."""
