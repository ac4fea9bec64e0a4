"""Accuracy and latency measurement, the peers, the papers' baselines and the demo."""
