"""Plumbing that every layer shares. Nothing here is about signals."""
