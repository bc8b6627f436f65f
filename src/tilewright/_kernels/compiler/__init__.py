"""Turning the kernels into shared libraries. An installed package never imports this."""
