"""Widgets that draw only the lines on screen, however much they hold."""
