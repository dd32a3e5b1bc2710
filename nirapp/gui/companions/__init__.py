"""Typed readings and photographs."""
